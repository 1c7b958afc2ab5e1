%% Runs the operator's and the agent's tasks, one per queue, and lists those under way.
-module(mq_tasks).
-export([init/0, start/1, jobs/0, reserve/1]).

%% Small queues finish within this, which saves the caller a round of polling.
-define(LINGER, 400).
%% A failed task stays listed for this long, so that it is not tried again at once.
-define(COOL_DOWN, 2000).
-define(RAFT_TIMEOUT, 30000).

init() ->
    ?MODULE = ets:new(?MODULE, [named_table, public, ordered_set]).

jobs() ->
    [#{queue => mq_names:queue_id(Name), kind => Kind} || {Name, Kind} <- ets:tab2list(?MODULE)].

start(Tasks) ->
    Monitors = [element(2, spawn_monitor(fun() -> supervise(Name, Task) end))
                || #{<<"queue">> := Queue, <<"type">> := Type} = Task <- Tasks,
                   Name <- [mq_names:queue(Queue)],
                   ets:insert_new(?MODULE, {Name, kind(Type)})],
    Deadline = erlang:monotonic_time(millisecond) + ?LINGER,
    [receive {'DOWN', Monitor, _, _, _} -> ok after max(0, Deadline - erlang:monotonic_time(millisecond)) -> ok end
     || Monitor <- Monitors],
    ok.

%% Lists the queues as changing hands while the caller lives, which holds off repairs and stops.
reserve(Names) ->
    Caller = self(),
    Ours = [Name || Name <- Names, ets:insert_new(?MODULE, {Name, 'SHIFT'})],
    spawn(fun() ->
                  Monitor = monitor(process, Caller),
                  receive {'DOWN', Monitor, _, _, _} -> [ets:delete(?MODULE, Name) || Name <- Ours] end
          end).

kind(Type) when Type =:= <<"DropMirror">>; Type =:= <<"MoveLeader">>; Type =:= <<"RemoveReplica">> -> 'SHIFT';
kind(_) -> 'BUILD'.

supervise(Name, #{<<"type">> := Type} = Task) ->
    try
        run(Type, Name, Task)
    catch
        throw:{skip, _TheQueueHasChanged} ->
            ok;
        _:Reason ->
            logger:warning("~ts of ~ts failed: ~0tP", [Type, rabbit_misc:rs(Name), Reason, 20]),
            ets:insert(?MODULE, {Name, 'BUILD'}),
            timer:sleep(?COOL_DOWN)
    after
        ets:delete(?MODULE, Name)
    end.

run(<<"AddMirrors">>, Name, #{<<"nodes">> := Nodes, <<"sync">> := Sync}) ->
    mq_mirrors:add(Name, mq_names:nodes(Nodes)),
    Sync andalso mq_mirrors:sync(Name);
run(<<"Sync">>, Name, _) ->
    mq_mirrors:sync(Name);
run(<<"DropMirror">>, Name, #{<<"node">> := Node, <<"fullCopies">> := FullCopies}) ->
    mq_mirrors:drop(Name, mq_names:node(Node), mq_names:nodes(FullCopies));
run(<<"MoveLeader">>, Name, #{<<"node">> := Node, <<"spares">> := Spares}) ->
    mq_moves:move(Name, mq_names:node(Node), mq_names:nodes(Spares));
run(<<"AddReplica">>, {resource, VHost, _, Queue} = Name, #{<<"node">> := Node}) ->
    ok = case amqqueue:get_type(mq_mirrors:lookup(Name)) of
             rabbit_quorum_queue -> rabbit_quorum_queue:add_member(VHost, Queue, mq_names:node(Node), voter, ?RAFT_TIMEOUT);
             rabbit_stream_queue -> rabbit_stream_queue:add_replica(VHost, Queue, mq_names:node(Node))
         end;
run(<<"RemoveReplica">>, Name, #{<<"node">> := Node}) ->
    mq_members:withdraw_replica(mq_mirrors:lookup(Name), mq_names:node(Node)).
