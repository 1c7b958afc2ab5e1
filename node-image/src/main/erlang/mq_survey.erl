%% What a migration plan needs to know beyond the snapshot. It changes nothing and judges nothing.
-module(mq_survey).
-export([take/2, local/0]).

-define(TIMEOUT, 20000).
%% How many messages at the head of a queue are looked at for an expiry of their own.
-define(SAMPLE, 20).

take(VHosts, Pattern) ->
    case re:compile(Pattern) of
        {ok, Compiled} ->
            survey([Q || Q <- rabbit_db_queue:get_all(), lists:member(<<"*">>, VHosts) orelse lists:member(amqqueue:get_vhost(Q), VHosts)], Compiled);
        {error, {Why, Place}} ->
            #{invalid => iolist_to_binary(io_lib:format("~s at position ~b", [Why, Place]))}
    end.

survey(InVHosts, Compiled) ->
    Chosen = [Q || Q <- InVHosts, amqqueue:is_classic(Q), {resource, _, _, Name} <- [amqqueue:get_name(Q)],
                   re:run(Name, Compiled, [{capture, none}]) =:= match],
    Nodes = [Facts || {ok, Facts} <- erpc:multicall(mq_node:connected(), ?MODULE, local, [], ?TIMEOUT)],
    length(Nodes) =:= length(mq_node:connected()) orelse throw(a_node_did_not_answer),
    All = fun(Key) -> lists:append([maps:get(Key, Facts) || Facts <- Nodes]) end,
    Depths = maps:from_list([{Key, Depth} || #{node := Node, depths := Listed} <- Nodes, {Name, Depth} <- Listed, Key <- [{Name, Node}]]),
    Depth = fun(Q) -> maps:get({amqqueue:get_name(Q), amqqueue:qnode(Q)}, Depths, {0, 0}) end,
    Marks = [{Key, sets:from_list(Names, [{version, 2}])}
             || {Key, Names} <- [{globalQos, All(globalQos)}, {exclusiveConsumer, All(exclusiveConsumer)},
                                 {expiring, expiring([Q || Q <- Chosen, Depth(Q) =/= {0, 0}])},
                                 {getsDeadLetters, dead_letter_targets(InVHosts)}]],
    OperatorPolicies = maps:groups_from_list(fun(Policy) -> proplists:get_value(vhost, Policy) end, rabbit_policy:list_op()),
    #{queues => [candidate(Q, Depth(Q), Marks, maps:get(amqqueue:get_vhost(Q), OperatorPolicies, [])) || Q <- Chosen],
      streams => [mq_names:queue_id(amqqueue:get_name(Q)) || Q <- InVHosts, amqqueue:get_type(Q) =:= rabbit_stream_queue],
      fleeting => [mq_names:queue_id(amqqueue:get_name(Q)) || Q <- InVHosts, is_fleeting(Q)],
      supported => mq_migration:is_supported(),
      spareDisk => lists:min(All(spareDisk)),
      relaxed => lists:usort(All(relaxed)) =:= [true]}.

is_fleeting(Q) ->
    amqqueue:is_auto_delete(Q) orelse amqqueue:get_exclusive_owner(Q) =/= none orelse
        rabbit_queue_type_util:args_policy_lookup(<<"expires">>, fun min/2, Q) =/= undefined.

candidate(Q, {Messages, Bytes}, Marks, OperatorPolicies) ->
    Name = amqqueue:get_name(Q),
    AsQuorum = amqqueue:new(Name, none, true, false, none, [], amqqueue:get_vhost(Q), #{}, rabbit_quorum_queue),
    maps:merge(
      maps:from_list([{Key, sets:is_element(Name, Names)} || {Key, Names} <- Marks]),
      #{id => mq_names:queue_id(Name),
        exclusive => amqqueue:get_exclusive_owner(Q) =/= none,
        arguments => maps:from_list([{text(Key), scalar(Value)} || {Key, _, Value} <- amqqueue:get_arguments(Q)]),
        droppedArguments => [Key || {Key, _, _} <- amqqueue:get_arguments(Q)] -- [Key || {Key, _, _} <- mq_raft:arguments(Q)],
        messages => Messages,
        bytes => Bytes,
        operatorSettings => definition(amqqueue:get_operator_policy(Q)),
        operatorSettingsAfter => definition(hd(rabbit_policy:match_all(AsQuorum, OperatorPolicies) ++ [none]))}).

definition(Policy) when is_list(Policy) -> maps:from_list(proplists:get_value(definition, Policy, []));
definition(_None) -> #{}.

scalar(Value) when is_number(Value); is_boolean(Value) -> Value;
scalar(Value) -> text(Value).

text(Value) ->
    case catch unicode:characters_to_binary(Value) of
        Value -> Value;
        _ -> <<>>
    end.

local() ->
    Consumers = [{Name, Channel, Exclusive} || {{Name, Channel, _}, Exclusive, _, _, _, _, _} <- ets:tab2list(consumer_created)],
    Limited = maps:from_list([{Channel, has_global_qos(Channel)} || Channel <- lists:usort([C || {_, C, _} <- Consumers])]),
    #{node => node(),
      depths => [{Name, {Messages, mq_node:bytes(Name)}} || {Name, _, _, Messages, _} <- ets:tab2list(queue_coarse_metrics)],
      globalQos => [Name || {Name, Channel, _} <- Consumers, maps:get(Channel, Limited)],
      exclusiveConsumer => [Name || {Name, _, true} <- Consumers],
      spareDisk => [case rabbit_disk_monitor:get_disk_free() of
                        Free when is_integer(Free) -> Free - rabbit_disk_monitor:get_disk_free_limit();
                        _Unknown -> 0
                    end],
      relaxed => [application:get_env(rabbit, quorum_relaxed_checks_on_redeclaration, false)]}.

%% MQTT connections consume without a channel. A channel can be asked only from its own node.
has_global_qos(Channel) ->
    Call = fun(Module, Function, Arguments) -> catch erpc:call(node(Channel), Module, Function, Arguments, ?TIMEOUT) end,
    Call(proc_lib, translate_initial_call, [Channel]) =:= {rabbit_channel, init, 1} andalso
        case Call(rabbit_channel, info, [Channel, [global_prefetch_count]]) of
            [{_, Count}] -> Count > 0;
            {'EXIT', {exception, _Closed}} -> false
        end.

%% A queue that is too busy to answer is left out: this only adds a remark to the plan.
expiring(Queues) ->
    Reply = alias(),
    Look = fun(Message, _, _, Left) ->
                   case mc:ttl(Message) of
                       undefined when Left > 1 -> {cont, Left - 1};
                       undefined -> {stop, 0};
                       _ -> {stop, found}
                   end
           end,
    [rabbit_amqqueue:run_backing_queue(amqqueue:get_pid(Q), rabbit_variable_queue,
                                       fun(Store, Messages) ->
                                               {Found, Read} = try Store:fold(Look, ?SAMPLE, Messages) catch _:_ -> {0, Messages} end,
                                               Reply ! {Reply, Name, Found =:= found},
                                               Read
                                       end)
     || Q <- Queues, Name <- [amqqueue:get_name(Q)]],
    collect(Reply, length(Queues)).

collect(_Reply, 0) ->
    [];
collect(Reply, Left) ->
    receive {Reply, Name, Found} -> [Name || Found] ++ collect(Reply, Left - 1) after 1000 -> [] end.

%% Every queue that a dead-letter exchange can reach, whatever the routing keys.
dead_letter_targets(Queues) ->
    Setting = fun(Key, Q) -> rabbit_queue_type_util:args_policy_lookup(Key, fun(_, Argument) -> Argument end, Q) end,
    Starts = [case {Exchange, Setting(<<"dead-letter-routing-key">>, Q)} of
                  {<<>>, Key} when is_binary(Key) -> rabbit_misc:r(amqqueue:get_vhost(Q), queue, Key);
                  _ -> rabbit_misc:r(amqqueue:get_vhost(Q), exchange, Exchange)
              end || Q <- Queues, Exchange <- [Setting(<<"dead-letter-exchange">>, Q)], is_binary(Exchange)],
    Bound = maps:groups_from_list(fun({binding, From, _, _, _}) -> From end, fun({binding, _, _, To, _}) -> To end,
                                  [Binding || Starts =/= [], Binding <- rabbit_binding:list_explicit()]),
    reach(Starts, Bound, #{}).

reach([], _Bound, Seen) -> maps:keys(Seen);
reach([Next | Rest], Bound, Seen) when is_map_key(Next, Seen) -> reach(Rest, Bound, Seen);
reach([Next | Rest], Bound, Seen) -> reach(maps:get(Next, Bound, []) ++ Rest, Bound, Seen#{Next => true}).
