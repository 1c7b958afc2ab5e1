%% Reads the cluster from the local copy of the database, and checks it against each node's own view.
%% No queue process is asked, so a queue that syncs or hangs delays nothing.
-module(mq_snapshot).
-export([tagged/1, depths/0, replicas/1]).

-define(PEER_TIMEOUT, 2000).

%% A 32-character tag, followed by the JSON unless the caller has that tag already.
tagged(Known) ->
    %% Growing the heap step by step would take a quarter of the time.
    process_flag(min_heap_size, 233 + 400 * rabbit_db_queue:count()),
    Snapshot = take(),
    case binary:encode_hex(erlang:md5(term_to_binary(Snapshot))) of
        Known -> Known;
        Tag -> [Tag, rabbit_json:encode(Snapshot)]
    end.

%% From the leaders' metrics: a former leader keeps a stale row for a while.
depths() ->
    Nodes = mq_node:connected(),
    [#{queue => mq_names:queue_id(Name), messages => element(4, Row)}
     || {Node, {ok, Rows}} <- lists:zip(Nodes, erpc:multicall(Nodes, ets, tab2list, [queue_coarse_metrics], ?PEER_TIMEOUT)),
        Row <- Rows, Name <- [element(1, Row)], {ok, Q} <- [rabbit_amqqueue:lookup(Name)], amqqueue:qnode(Q) =:= Node].

take() ->
    Members = mq_node:members(),
    Records = records(),
    Answers = views(maps:groups_from_list(fun erlang:node/1, lists:flatmap(fun processes/1, Records))),
    Views = [View || {View, _} <- Answers],
    Running = [mq_names:node(Pod) || #{name := Pod, running := true} <- Views],
    lists:member(node(), Running) orelse throw(not_running),
    Dead = sets:from_list(lists:append([Pids || {_, Pids} <- Answers]), [{version, 2}]),
    Alive = fun(Pid) -> lists:member(node(Pid), Running) andalso not sets:is_element(Pid, Dead) end,
    Policies = policies(rabbit_policy:list()),
    Matches = mq_matches:for(Policies, [Q || {_, Q} <- Records]),
    Mirroring = mirroring_by_policy([Q || mq_store:has_mirrors(), {_, Q} <- Records]),
    #{observer => mq_names:pod(node()),
      members => mq_names:pods(Members),
      nodes => Views,
      vhosts => lists:sort(rabbit_vhost:list_names()),
      policies => Policies,
      owned => [Note || {_, #{<<"policy">> := #{}, <<"owner">> := _} = Note} <- mq_notes:read_all(<<"policy/">>)],
      features => #{disabledFlags => mq_flags:disabled(), khepri => mq_store:khepri(),
                    operatorPolicies => policies(rabbit_policy:list_op())},
      migrations => mq_migration:state(),
      queues => [queue(Record, Running, Alive, Matches, Mirroring) || Record <- Records]}.

%% Only over links that are up: dialling a dead peer would take seconds.
views(PidsByNode) ->
    Requests = [erpc:send_request(Node, mq_node, view, [maps:get(Node, PidsByNode, [])]) || Node <- mq_node:connected()],
    Deadline = {abs, erlang:monotonic_time(millisecond) + ?PEER_TIMEOUT},
    [Answer || Request <- Requests, {#{}, _} = Answer <- [catch erpc:receive_response(Request, Deadline)]].

%% After a cold start, a queue whose leader has not booted has only its durable record.
records() ->
    Durable = mq_store:durable_names(),
    Live = maps:from_list([{amqqueue:get_name(Q), {live, Q}} || Q <- rabbit_db_queue:get_all()]),
    Stored = maps:from_list([{Name, {stored, Q}} || Name <- Durable, not is_map_key(Name, Live),
                                                    {ok, Q} <- [rabbit_db_queue:get_durable(Name)]]),
    [Record || {_, {_, Q} = Record} <- lists:keysort(1, maps:to_list(maps:merge(Stored, Live))),
               amqqueue:get_exclusive_owner(Q) =:= none].

processes({live, Q}) -> [Pid || amqqueue:is_classic(Q), Pid <- [amqqueue:get_pid(Q) | mq_store:mirrors(Q)]];
processes({stored, _}) -> [].

queue({Presence, Q}, Running, Alive, Matches, Mirroring) ->
    Common = #{id => mq_names:queue_id(amqqueue:get_name(Q)),
               durable => amqqueue:is_durable(Q),
               autoDelete => amqqueue:is_auto_delete(Q),
               leader => mq_names:pod(amqqueue:qnode(Q)),
               policy => policy_name(amqqueue:get_policy(Q)),
               matches => maps:get(amqqueue:get_name(Q), Matches, [])},
    maps:merge(Common, by_type(amqqueue:get_type(Q), Presence, Q, Running, Alive, Mirroring)).

by_type(rabbit_classic_queue, Presence, Q, _Running, Alive, Mirroring) ->
    Live = fun(Pids) -> [mq_names:pod(node(Pid)) || Presence =:= live, Pid <- Pids, Alive(Pid)] end,
    #{type => 'CLASSIC',
      down => Live([amqqueue:get_pid(Q)]) =:= [] orelse amqqueue:get_state(Q) =/= live,
      mirrors => Live(mq_store:mirrors(Q)),
      synced => lists:sort(Live(mq_store:synced_mirrors(Q))),
      mirroring => maps:get(in_force(Q), Mirroring, null)};
by_type(Type, _Presence, Q, Running, _Alive, _Mirroring) when Type =:= rabbit_quorum_queue; Type =:= rabbit_stream_queue ->
    Members = replicas(Q),
    %% The recorded leader can lag behind a change of members.
    [Leader | _] = [Node || Node <- Members, Node =:= amqqueue:qnode(Q)] ++ Members,
    Others = mq_names:pods(Members -- [Leader]),
    #{type => 'REPLICATED',
      down => 2 * length([Node || Node <- Members, lists:member(Node, Running)]) =< length(Members),
      leader => mq_names:pod(Leader),
      mirrors => Others,
      synced => Others,
      groupSize => lists:sum([Size || {Key, _, Size} <- amqqueue:get_arguments(Q), is_integer(Size),
                                      Key =:= <<"x-quorum-initial-group-size">> orelse Key =:= <<"x-initial-cluster-size">>])};
by_type(_Other, _Presence, _Q, _Running, _Alive, _Mirroring) ->
    #{type => 'OTHER', down => false, mirrors => [], synced => []}.

replicas(Q) -> lists:sort(maps:get(nodes, amqqueue:get_type_state(Q), [amqqueue:qnode(Q)])).

policy_name(Policy) when is_list(Policy) -> proplists:get_value(name, Policy, null);
policy_name(_None) -> null.

in_force(Q) -> {amqqueue:get_policy(Q), amqqueue:get_operator_policy(Q)}.

mirroring_by_policy(Queues) ->
    maps:map(fun(_, Q) -> mirroring(Q) end, maps:from_list([{in_force(Q), Q} || Q <- Queues])).

%% rabbit_policy:get/2 merges the policy with the operator policy, as the queue itself does.
mirroring(Q) ->
    Get = fun(Key) -> rabbit_policy:get(Key, Q) end,
    case Get(<<"ha-mode">>) of
        undefined ->
            null;
        Mode ->
            Params = Get(<<"ha-params">>),
            #{mode => string:uppercase(Mode),
              count => if is_integer(Params) -> Params; true -> 0 end,
              nodes => if is_list(Params) -> [Pod || <<"rabbit@", Pod/binary>> <- Params]; true -> [] end,
              automatic => Get(<<"ha-sync-mode">>) =:= <<"automatic">>,
              unsafeOnFailure => Get(<<"ha-promote-on-failure">>) =/= <<"when-synced">>,
              unsafeOnShutdown => Get(<<"ha-promote-on-shutdown">>) =:= <<"always">>}
    end.

policies(Listed) ->
    lists:sort([maps:update_with(definition, fun rabbit_data_coercion:to_map/1, maps:from_list(Policy)) || Policy <- Listed]).
