%% Keeps one vhost's clients out with its connection limit, which binds every protocol and
%% authentication backend, and a node that boots meanwhile.
-module(mq_hold).
-export([limit/1, shut/1, release/2]).

-define(LIMIT, <<"max-connections">>).
-define(WHY, "queues of this vhost are being migrated; connect again in a moment").

limit(VHost) -> maps:get(?LIMIT, limits(VHost), null).

shut(VHost) ->
    set_limit(VHost, 0),
    close(VHost),
    %% Connections are listed a moment after they were let in.
    timer:sleep(100),
    close(VHost).

release(VHost, Limit) -> set_limit(VHost, Limit).

close(VHost) ->
    Closing = [spawn_monitor(fun() -> catch rabbit_connection_tracking:shutdown_tracked_items([Connection], ?WHY) end)
               || Connection <- rabbit_connection_tracking:list(VHost)],
    Deadline = erlang:monotonic_time(millisecond) + 3000,
    [receive {'DOWN', Monitor, _, _, _} -> ok after max(0, Deadline - erlang:monotonic_time(millisecond)) -> exit(Pid, kill) end
     || {Pid, Monitor} <- Closing].

limits(VHost) -> rabbit_data_coercion:to_map(rabbit_vhost_limit:list(VHost)).

set_limit(VHost, Limit) ->
    Others = maps:to_list(maps:remove(?LIMIT, limits(VHost))),
    case [{?LIMIT, Limit} || Limit =/= null] ++ Others of
        [] -> _ = rabbit_vhost_limit:clear(VHost, mq_names:actor());
        Limits -> ok = rabbit_vhost_limit:set(VHost, Limits, mq_names:actor())
    end.
