%% Keeps one vhost's clients out with its connection limit, which binds every protocol and
%% authentication backend, and a node that boots meanwhile.
-module(mq_hold).
-export([limit/1, shut/1, release/2]).

-define(LIMIT, <<"max-connections">>).
-define(PATIENCE, 20000).
-define(WHY, "queues of this vhost are being migrated; connect again in a moment").

limit(VHost) -> maps:get(?LIMIT, limits(VHost), null).

%% Returns whether every client is gone.
shut(VHost) ->
    set_limit(VHost, 0),
    close(VHost, [], erlang:monotonic_time(millisecond) + ?PATIENCE).

release(VHost, Limit) -> set_limit(VHost, Limit).

%% A connection is listed a moment after it was let in, and for a while after its channels have ended.
close(VHost, Closed, Deadline) ->
    timer:sleep(50),
    case [{Pid, Type} || Connection <- rabbit_connection_tracking:list(VHost),
                         Pid <- [element(6, Connection)], Type <- [element(8, Connection)]] -- Closed of
        [] ->
            true;
        Open ->
            Closing = [spawn_monitor(fun() -> catch hang_up(Pid, Type) end) || {Pid, Type} <- Open],
            Late = [receive {'DOWN', Monitor, _, _, _} -> false
                    after max(0, Deadline - erlang:monotonic_time(millisecond)) -> exit(Closer, kill)
                    end || {Closer, Monitor} <- Closing],
            not lists:member(true, Late) andalso close(VHost, Open ++ Closed, Deadline)
    end.

%% The broker's own call lists every connection of the cluster, once for each that it closes.
hang_up(Pid, direct) ->
    Monitor = monitor(process, Pid),
    _ = erpc:call(node(Pid), amqp_direct_connection, server_close, [Pid, 320, ?WHY]),
    receive {'DOWN', Monitor, _, _, _} -> ok end;
hang_up(Pid, _Network) ->
    rabbit_reader:shutdown(Pid, ?WHY).

limits(VHost) -> rabbit_data_coercion:to_map(rabbit_vhost_limit:list(VHost)).

set_limit(VHost, Limit) ->
    Others = maps:to_list(maps:remove(?LIMIT, limits(VHost))),
    case [{?LIMIT, Limit} || Limit =/= null] ++ Others of
        [] -> _ = rabbit_vhost_limit:clear(VHost, mq_names:actor());
        Limits -> ok = rabbit_vhost_limit:set(VHost, Limits, mq_names:actor())
    end.
