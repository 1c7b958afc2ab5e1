%% A migrated queue's record and Raft group. The broker's declare makes the same, but only under a
%% free name, and drops what is routed to the queue before its first election.
-module(mq_raft).
-export([free_name/1, record/2, arguments/1, start/2, leader/2, enqueue/4, start_member/1]).

-define(SYSTEM, quorum_queues).
-define(TIMEOUT, 15000).

%% The broker's name for the group, unless that is too long or another queue's.
free_name(Name) ->
    Unique = iolist_to_binary(["migrated_", binary:encode_hex(rabbit_guid:gen_secure())]),
    case catch rabbit_queue_type_util:qname_to_internal_name(Name) of
        {ok, Usual} ->
            case lists:usort(erpc:multicall(mq_node:members(), ra_directory, uid_of, [?SYSTEM, Usual], ?TIMEOUT)) of
                [{ok, undefined}] -> atom_to_binary(Usual);
                _ -> Unique
            end;
        _ ->
            Unique
    end.

record(Classic, #{<<"raft">> := Group}) ->
    Bare = amqqueue:new(amqqueue:get_name(Classic), none, true, false, none, arguments(Classic),
                        amqqueue:get_vhost(Classic), amqqueue:get_options(Classic), rabbit_quorum_queue),
    Members = mq_node:members(),
    First = hd([Node || Node <- [amqqueue:qnode(Classic), node()], lists:member(Node, mq_node:connected())]),
    %% From the leader round the ring, which spreads the replicas as the leaders are spread.
    {Before, From} = lists:splitwith(fun(Node) -> Node =/= First end, Members),
    {Up, Down} = lists:partition(fun(Node) -> lists:member(Node, mq_node:connected()) end, From ++ Before),
    Nodes = lists:sublist(Up ++ Down, application:get_env(rabbit, quorum_cluster_size, 3)),
    Placed = amqqueue:set_type_state(amqqueue:set_pid(Bare, {binary_to_atom(Group), First}), #{nodes => Nodes}),
    rabbit_queue_decorator:set(rabbit_policy:set(amqqueue:set_state(Placed, live))).

%% Arguments of other queue types go. So do those that only a quorum queue would begin to obey.
arguments(Classic) ->
    Of = fun(Type) -> rabbit_queue_type:arguments(queue_arguments, Type) end,
    Shared = [Key || Key <- Of(rabbit_classic_queue), lists:member(Key, Of(rabbit_quorum_queue))],
    Dropped = rabbit_queue_type:arguments(queue_arguments) -- Shared,
    Kept = [case Argument of
                {<<"x-overflow">>, Type, <<"reject-publish-dlx">>} -> {<<"x-overflow">>, Type, <<"reject-publish">>};
                _ -> Argument
            end || {Key, _, _} = Argument <- amqqueue:get_arguments(Classic), not lists:member(Key, Dropped)],
    rabbit_misc:set_table_value(Kept, <<"x-queue-type">>, longstr, <<"quorum">>).

%% Can be repeated. A member whose node is down is started by that node's boot.
start(Q, Note) ->
    Name = amqqueue:get_name(Q),
    Servers = servers(Q, Note),
    Starts = [erpc:send_request(Node, ?MODULE, start_member, [configuration(Name, Server, Servers)])
              || {_, Node} = Server <- Servers, lists:member(Node, mq_node:connected())],
    [catch erpc:receive_response(Start, ?TIMEOUT) || Start <- Starts],
    lists:any(fun(Server) -> (catch ra:trigger_election(Server, ?TIMEOUT)) =:= ok end, Servers),
    Leader = leader(Q, Note),
    %% The record points at the leader only once the TTL and the limits are in force.
    ok = rabbit_quorum_queue:policy_changed(amqqueue:set_pid(Q, Leader)),
    {ok, _, Leader} = ra:consistent_query(Leader, fun erlang:is_tuple/1, ?TIMEOUT),
    open(Name, Leader),
    Leader.

%% Starting a member that exists, but does not run yet, would give it an empty log.
start_member(#{id := {Group, _} = Server} = Configuration) ->
    case ra_directory:uid_of(?SYSTEM, Group) of
        undefined -> rabbit_quorum_queue:start_server(Configuration);
        _ -> ra:restart_server(?SYSTEM, Server)
    end.

open(Name, Leader) ->
    Q = rabbit_amqqueue:update(Name, fun(Now) -> amqqueue:set_pid(Now, Leader) end),
    _ = catch rabbit_quorum_queue:notify_decorators(Q, startup, []),
    rabbit_event:notify(queue_created, [{name, Name}, {durable, true}, {auto_delete, false}, {exclusive, false},
                                        {type, rabbit_quorum_queue}, {arguments, amqqueue:get_arguments(Q)},
                                        {user_who_performed_action, mq_names:actor()}]).

leader(Q, Note) ->
    {ok, _, Leader} = ra:members([Server || {_, Node} = Server <- servers(Q, Note), lists:member(Node, mq_node:connected())], ?TIMEOUT),
    Leader.

servers(Q, #{<<"raft">> := Group}) ->
    [{binary_to_atom(Group), Node} || Node <- maps:get(nodes, amqqueue:get_type_state(Q))].

configuration(Name, {Group, _} = Server, Servers) ->
    Uid = ra:new_uid(atom_to_binary(Group)),
    #{cluster_name => Group, id => Server, uid => Uid, initial_members => Servers, membership => voter,
      friendly_name => rabbit_misc:rs(Name), metrics_key => Name,
      log_init_args => #{uid => Uid, snapshot_interval => application:get_env(rabbit, quorum_snapshot_interval, 8192)},
      tick_timeout => application:get_env(rabbit, quorum_tick_interval, 5000),
      machine => {module, rabbit_fifo, #{name => Group, queue_resource => Name, created => os:system_time(millisecond)}},
      ra_event_formatter => {rabbit_quorum_queue, format_ra_event, [Name]}}.

%% Returns the next number once a majority has the messages. The queue takes them only in sequence,
%% so the last one's confirmation covers all. Unlike a publish, this ignores reject-publish.
enqueue(_Name, _Leader, [], Next) ->
    Next;
enqueue(Name, Leader, Messages, Next) ->
    Last = Next + length(Messages) - 1,
    [ok = ra:pipeline_command(Leader, rabbit_fifo:make_enqueue(self(), Number, mc:prepare(store, Message)),
                              case Number of Last -> Last; _ -> no_correlation end, low)
     || {Number, Message} <- lists:enumerate(Next, Messages)],
    Monitor = monitor(process, Leader),
    receive
        {'$gen_cast', {queue_event, Name, {_, {applied, [{Last, Outcome}]}}}} -> ok = Outcome;
        {'$gen_cast', {queue_event, Name, {_, {rejected, {_, _, Last}}}}} -> error(leader_changed);
        {'DOWN', Monitor, _, _, _} -> error(leader_ended)
    after 4 * ?TIMEOUT ->
        error(unconfirmed)
    end,
    demonitor(Monitor, [flush]),
    Last + 1.
