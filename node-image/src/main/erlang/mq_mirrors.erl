%% Single steps on one queue's mirrors. The broker's own update_mirrors is never used: it also drops
%% mirrors, without looking at which are synchronised.
-module(mq_mirrors).
-export([lookup/1, add/2, sync/1, drop/3, drop_process/1, full_copies/1, has_started_mirroring/1, await/2]).

-define(SETTLE, 10000).
-define(ALARM_SECONDS, 30).

lookup(Name) ->
    case rabbit_amqqueue:lookup(Name) of
        {ok, Q} -> Q;
        {error, not_found} -> throw({skip, deleted})
    end.

add(Name, Nodes) ->
    Q = lookup(Name),
    has_started_mirroring(Q) orelse error(leader_is_not_mirroring),
    Holders = [node(Pid) || Pid <- [amqqueue:get_pid(Q) | amqqueue:get_slave_pids(Q)], rabbit_process:is_process_alive(Pid)],
    ok = rabbit_mirror_queue_misc:add_mirrors(Name, Nodes -- Holders, sync),
    %% The broker only logs a mirror that it could not start.
    [] = Nodes -- [node(Pid) || Now <- [lookup(Name)], Pid <- [amqqueue:get_pid(Now) | amqqueue:get_slave_pids(Now)]].

has_started_mirroring(Q) ->
    lists:keymember(amqqueue:get_pid(Q), 2, amqqueue:get_gm_pids(Q)).

sync(Name) ->
    Q = lookup(Name),
    Leader = amqqueue:get_pid(Q),
    {_, Syncing} = spawn_monitor(fun() -> exit({done, catch rabbit_amqqueue:sync_mirrors(Leader)}) end),
    ok = finish(Syncing, Leader, 0),
    %% Each mirror records its own success, a moment later.
    await(Name, fun(Now) ->
                        Unsynced = amqqueue:get_slave_pids(Now) -- amqqueue:get_sync_slave_pids(Now),
                        Unsynced -- amqqueue:get_slave_pids(Q) =:= Unsynced
                end).

%% A sync waits out an alarm with its queue blocked, so no consumer could help to clear that alarm.
finish(_Syncing, Leader, ?ALARM_SECONDS) ->
    _ = rabbit_amqqueue:cancel_sync_mirrors(Leader),
    error(cancelled_during_an_alarm);
finish(Syncing, Leader, Alarmed) ->
    receive
        {'DOWN', Syncing, _, _, {done, Result}} -> Result
    after 1000 ->
        case [Alarm || {{resource_limit, _, _}, _} = Alarm <- rabbit_alarm:get_alarms()] of
            [] -> finish(Syncing, Leader, 0);
            _ -> finish(Syncing, Leader, Alarmed + 1)
        end
    end.

drop(Name, Node, ExpectedFullCopies) ->
    Q = lookup(Name),
    full_copies(Q) =:= lists:sort(ExpectedFullCopies) orelse throw({skip, copies_changed}),
    [drop_process(Pid) || Pid <- amqqueue:get_slave_pids(Q), node(Pid) =:= Node],
    await(Name, fun(Now) -> not lists:member(Node, [node(Pid) || Pid <- amqqueue:get_slave_pids(Now)]) end).

%% The task is listed before this check, and a node says that it is stopping before it reads the
%% list. So one of the two always sees the other.
drop_process(Pid) ->
    {Answers, []} = rpc:multicall(mq_node:connected(), mq_node, stopping, [], 2000),
    lists:usort(Answers) =:= [false] orelse throw({skip, node_stopping}),
    Monitor = monitor(process, Pid),
    exit(Pid, {shutdown, dropped}),
    receive {'DOWN', Monitor, _, _, _} -> ok end.

full_copies(Q) ->
    lists:sort([node(Pid) || Pid <- [amqqueue:get_pid(Q) | amqqueue:get_sync_slave_pids(Q)], rabbit_process:is_process_alive(Pid)]).

await(Name, Done) -> await(Name, Done, ?SETTLE div 10).

await(_Name, _Done, 0) ->
    error(timeout);
await(Name, Done, Tries) ->
    Done(lookup(Name)) orelse begin timer:sleep(10), await(Name, Done, Tries - 1) end.
