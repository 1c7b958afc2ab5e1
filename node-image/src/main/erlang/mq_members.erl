%% Takes nodes out of the cluster without losing a queue that nobody gave up.
-module(mq_members).
-export([forget/2, vacate/0, withdraw_replica/2, promote_offline/0]).

%% Each step can be repeated, and the node stays a member until the last one.
forget(Nodes, GiveUp) ->
    [] = [Node || Node <- Nodes, rabbit:is_running(Node)],
    Durable = rabbit_db_queue:get_all_durable(),
    Orphans = [Q || Q <- Durable, amqqueue:get_exclusive_owner(Q) =:= none, holders(Q) -- Nodes =:= []],
    %% The broker's forget would delete these.
    case [amqqueue:get_name(Q) || Q <- Orphans] -- GiveUp of
        [] -> ok;
        Kept -> throw({only_copy_is_there, [Name || {resource, _, _, Name} <- Kept]})
    end,
    lists:foreach(fun declare_again/1, Orphans),
    [shrink(Q, Nodes) || Q <- Durable -- Orphans, not amqqueue:is_classic(Q)],
    [rabbit_amqqueue:internal_delete(Q, mq_names:actor())
     || Q <- rabbit_db_queue:get_all(), not amqqueue:is_durable(Q), lists:member(amqqueue:qnode(Q), Nodes)],
    [begin
         _ = catch rabbit_stream_coordinator:forget_node(Node),
         ok = rabbit_db_cluster:forget_member(Node, false)
     end || Node <- Nodes, lists:member(Node, mq_node:members())],
    ok.

holders(Q) ->
    case amqqueue:is_classic(Q) of
        true -> [amqqueue:qnode(Q)];
        false -> mq_snapshot:replicas(Q)
    end.


declare_again(Q) ->
    Name = amqqueue:get_name(Q),
    Rebind = mq_store:drop_record(Name),
    case catch rabbit_amqqueue:declare(Name, true, amqqueue:is_auto_delete(Q), amqqueue:get_arguments(Q), none, mq_names:actor()) of
        {Outcome, _} when Outcome =:= new; Outcome =:= existing ->
            ok;
        Failure ->
            %% With its record back, the next attempt finds it again.
            ok = rabbit_db_queue:set(Q),
            Rebind(),
            throw({cannot_declare, Name, Failure})
    end,
    Rebind().

shrink(Q, Nodes) ->
    Members = mq_snapshot:replicas(Q),
    Left = Members -- Nodes,
    case amqqueue:is_quorum(Q) andalso 2 * length(Left) =< length(Members) of
        true ->
            {resource, VHost, _, Name} = amqqueue:get_name(Q),
            ok = erpc:call(hd(Left), rabbit_quorum_queue, force_shrink_member_to_current_member, [VHost, Name]);
        false ->
            [remove_replica(mq_mirrors:lookup(amqqueue:get_name(Q)), Node) || Node <- Members -- Left]
    end.

%% New queues go elsewhere for a while. It lapses by itself, in case the scale-down is called off.
vacate() ->
    true = rabbit_maintenance:mark_as_being_drained(),
    case whereis(?MODULE) of
        undefined -> register(?MODULE, spawn(fun lapse/0));
        Timer -> Timer ! renewed
    end,
    ok.

lapse() ->
    receive renewed -> lapse() after 20000 -> catch rabbit_maintenance:unmark_as_being_drained() end.

%% Raft itself waits for the remaining members. A stream drops its writer however far behind they are.
withdraw_replica(Q, Node) ->
    amqqueue:is_quorum(Q) orelse await_caught_up(Q, Node),
    remove_replica(Q, Node).

await_caught_up(Q, Leaving) ->
    Offsets = fun() -> maps:map(fun(_, {Offset, _}) -> Offset end, osiris_writer:query_replication_state(amqqueue:get_pid(Q))) end,
    Written = lists:max(maps:values(Offsets())),
    mq_mirrors:await(amqqueue:get_name(Q),
                     fun(Now) ->
                             Reached = Offsets(),
                             lists:all(fun(Node) -> maps:get(Node, Reached, -2) >= Written end, mq_snapshot:replicas(Now) -- [Leaving])
                     end).

remove_replica(Q, Node) ->
    {resource, VHost, _, Name} = amqqueue:get_name(Q),
    ok = case amqqueue:get_type(Q) of
             rabbit_quorum_queue -> rabbit_quorum_queue:delete_member(VHost, Name, Node);
             rabbit_stream_queue -> rabbit_stream_queue:delete_replica(VHost, Name, Node)
         end.

%% Runs in a VM of its own while the broker is stopped. It points the lost nodes' queues at their
%% heirs, which then recover them as leaders instead of erasing them as stale mirrors. The broker's
%% offline forget does the same, but picks unsynchronised mirrors too and deletes the other queues.
promote_offline() ->
    {ok, Json} = file:read_file(os:getenv("MQ_PLAN")),
    #{<<"lost">> := LostPods, <<"heirs">> := Heirs, <<"certain">> := Certain} = rabbit_json:decode(Json),
    Lost = mq_names:nodes(LostPods),
    ok = application:set_env(mnesia, dir, os:getenv("MQ_NODE_DIR")),
    ok = mnesia:start(),
    yes = mnesia:force_load_table(rabbit_durable_queue),
    {atomic, _} = mnesia:sync_transaction(
                    fun() ->
                            [mnesia:write(rabbit_durable_queue, amqqueue:set_pid(Q, rabbit_misc:node_to_fake_pid(mq_names:node(Heir))), write)
                             || #{<<"queue">> := Queue, <<"node">> := Heir} <- Heirs,
                                Q <- mnesia:wread({rabbit_durable_queue, mq_names:queue(Queue)}),
                                lists:member(amqqueue:qnode(Q), Lost),
                                %% After a crash the ledger may be seconds old, and name a mirror dropped since.
                                Certain orelse lists:member(mq_names:node(Heir), amqqueue:get_recoverable_slaves(Q))]
                    end),
    ok = mnesia:sync_log(),
    stopped = mnesia:stop(),
    halt(0).
