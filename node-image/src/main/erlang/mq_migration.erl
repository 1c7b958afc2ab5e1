%% One pause of one vhost, in which a batch of classic queues become quorum queues. It runs to its end
%% without the operator. If its node dies, another finishes the queues that were begun and lets the
%% clients back in.
-module(mq_migration).
-export([watch/0, start/1, state/0, is_supported/0]).

-define(HOLD, <<"hold">>).
-define(SWAPS_AT_ONCE, 8).
-define(REFILLS_AT_ONCE, 3).

state() ->
    #{hold => case mq_notes:read(?HOLD) of
                  none -> null;
                  Hold -> maps:with([<<"owner">>, <<"vhost">>, <<"since">>], Hold)
              end,
      runs => [Run#{<<"owner">> => Owner} || {Owner, Run} <- mq_notes:read_all(<<"migration/">>)]}.

is_supported() -> mq_store:has_mirrors() andalso not mq_store:khepri().

%% Returns once the pause shows in snapshots.
start(#{<<"owner">> := Owner, <<"vhost">> := VHost, <<"waves">> := Waves}) ->
    Caller = self(),
    Begin = fun() ->
                    true = is_supported(),
                    none = mq_notes:read(?HOLD),
                    false = mq_node:stopping(),
                    Hold = #{<<"owner">> => Owner, <<"vhost">> => VHost, <<"waves">> => Waves,
                             <<"since">> => os:system_time(millisecond), <<"limit">> => mq_hold:limit(VHost)},
                    mq_notes:commit(?HOLD, Hold),
                    Caller ! begun,
                    run(Hold, fresh)
            end,
    {_, Monitor} = spawn_monitor(fun() -> exit(alone(Begin)) end),
    receive
        begun -> ok;
        {'DOWN', Monitor, _, _, Why} -> error({cannot_begin, Why})
    end.

watch() ->
    mq_store:has_mirrors() andalso spawn(fun Loop() -> timer:sleep(500), catch look(), Loop() end).

look() ->
    true = mq_node:serving(),
    mq_redeclaration:keep(),
    Files = mq_spool:files(),
    case mq_notes:read(?HOLD) of
        none ->
            lists:foreach(fun mq_spool:delete/1, Files);
        _ ->
            {_, Monitor} = spawn_monitor(fun() -> alone(fun resume/0) end),
            receive {'DOWN', Monitor, _, _, _} -> ok end
    end.

resume() ->
    case mq_notes:read(?HOLD) of
        none -> ok;
        Hold -> run(Hold, resumed)
    end.

%% The lock and the listed jobs end with the calling process.
alone(Work) ->
    global:set_lock({?MODULE, self()}, mq_node:connected(), 0) andalso Work().

run(#{<<"vhost">> := VHost, <<"waves">> := Names} = Hold, Mode) ->
    Waves = [[rabbit_misc:r(VHost, queue, Name) || Name <- Wave] || Wave <- Names],
    Queues = lists:append(Waves),
    Slots = maps:from_list([{Queue, <<"swap/", (integer_to_binary(N))/binary>>} || {N, Queue} <- lists:enumerate(Queues)]),
    %% A queue has a note in its slot from the moment its copy is confirmed until its last message is back.
    Begun = fun(Among) -> [Queue || Queue <- Among, mq_notes:read(maps:get(Queue, Slots)) =/= none] end,
    Each = fun(Step, Limit, Among) -> each(fun(Queue) -> Step(Queue, maps:get(Queue, Slots)) end, Limit, Among) end,
    mq_tasks:reserve(Queues),
    mq_redeclaration:allow(VHost),
    Quiet = rabbit_vhost:exists(VHost) andalso mq_hold:shut(VHost),
    %% Queues that send dead letters come first and are refilled last, so that those arrive in order.
    Unswapped = [Each(fun mq_swap:convert/2, ?SWAPS_AT_ONCE, if Mode =:= fresh, Quiet -> Wave; true -> Begun(Wave) end) || Wave <- Waves],
    Failed = lists:append(Unswapped),
    Unfilled = [Each(fun mq_refill:run/2, ?REFILLS_AT_ONCE, Begun(Wave) -- proplists:get_keys(Failed)) || Wave <- lists:reverse(Waves)],
    Failures = [io_lib:format("~ts: ~0tP", [rabbit_misc:rs(Queue), Why, 15]) || {Queue, Why} <- Failed ++ lists:append(Unfilled)],
    [logger:warning("Migrating ~ts", [Failure]) || Failure <- Failures],
    case Begun(Queues) of
        [] -> finish(Hold, Queues, Failures ++ ["a node failed during the pause" || Mode =:= resumed]
                                            ++ ["some clients could not be disconnected" || not Quiet]);
        _ -> timer:sleep(500)
    end.

finish(#{<<"owner">> := Owner, <<"vhost">> := VHost, <<"since">> := Since, <<"limit">> := Limit}, Queues, Failures) ->
    %% Else a power cut could bring back a swap's note, and with it a second refill.
    _ = erpc:multicall(mq_node:connected(), mnesia, sync_log, [], 30000),
    rabbit_vhost:exists(VHost) andalso mq_hold:release(VHost, Limit),
    Pause = #{<<"vhost">> => VHost, <<"since">> => Since, <<"millis">> => os:system_time(millisecond) - Since,
              <<"queues">> => length([Q || Q <- rabbit_amqqueue:lookup_many(Queues), amqqueue:is_quorum(Q)]),
              <<"failure">> => unicode:characters_to_binary(lists:sublist(Failures, 1))},
    Run = <<"migration/", Owner/binary>>,
    case mq_notes:read(Run) of
        #{<<"pauses">> := Pauses} = Note ->
            mq_notes:write(Run, Note#{<<"pauses">> := [P || #{<<"since">> := At} = P <- Pauses, At =/= Since] ++ [Pause]});
        _ ->
            ok
    end,
    mq_notes:clear(?HOLD).

%% Returns the items that failed, with their reasons. Workers die with the caller.
each(Work, Limit, Items) -> each(Work, Limit, Items, 0, []).

each(_Work, _Limit, [], 0, Failed) ->
    Failed;
each(Work, Limit, [Item | Rest], Running, Failed) when Running < Limit ->
    Caller = self(),
    spawn_link(fun() -> Caller ! {worked, try Work(Item) of _ -> [] catch _:Why -> [{Item, Why}] end} end),
    each(Work, Limit, Rest, Running + 1, Failed);
each(Work, Limit, Items, Running, Failed) ->
    receive {worked, Failure} -> each(Work, Limit, Items, Running - 1, Failure ++ Failed) end.
