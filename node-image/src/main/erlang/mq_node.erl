%% This node's own state. Nothing here calls a peer, so it answers whatever the network does.
-module(mq_node).
-export([init/0, booted/0, set/2, local/0, view/1, members/0, sees/0, connected/0, sharing/0, stopping/0,
         is_majority/1, in_majority/0, serving/0, bytes/1, shut_clients_out/0, close_clients/0, administrator/2]).

%% A sync blocks its queue for about a second at these sizes.
-define(DEEP_MESSAGES, 10000).
-define(DEEP_BYTES, 64 * 1024 * 1024).

init() ->
    ?MODULE = ets:new(?MODULE, [named_table, public]),
    true = ets:insert(?MODULE, [{booted, false}, {stopping, <<"NO">>}, {closed, false}, {closing, false}]).

booted() ->
    set(booted, true),
    mq_moves:clear_leftovers().

set(Key, Value) ->
    true = ets:insert(?MODULE, {Key, Value}),
    ok.

flag(Key) -> ets:lookup_element(?MODULE, Key, 2).

stopping() -> flag(stopping) =/= <<"NO">>.

local() ->
    State = state(),
    #{state => State,
      members => mq_names:pods(members()),
      sees => mq_names:pods(sees()),
      database => if State =:= 'RUNNING'; State =:= 'CLUSTERED' -> mq_store:database(); true -> <<>> end,
      revision => mq_store:revision()}.

state() ->
    case {rabbit_boot_state:get(), flag(booted)} of
        {ready, _} -> 'RUNNING';
        {core_started, _} -> 'CLUSTERED';
        {booting, _} -> booting();
        {_, false} -> 'BOOTING';
        {_, true} -> stopped(flag(closing) andalso is_pid(whereis(rabbit_sup)))
    end.

stopped(true) -> 'RUNNING';
stopped(false) -> 'STOPPED'.

booting() ->
    Absent = members() -- sees(),
    case Absent =/= [] andalso (catch mnesia:table_info(rabbit_durable_queue, where_to_read)) =:= nowhere of
        true -> 'WAITING';
        false -> 'BOOTING'
    end.

members() -> mq_store:members().

sees() -> mq_store:sees().

connected() -> [Node || Node <- members(), lists:member(Node, [node() | nodes()])].

is_majority(Some) -> 2 * length(Some) > length(members()).

%% Only a shared database counts: after a partition the links come back without it.
sharing() -> [Node || Node <- connected(), lists:member(Node, sees())].

in_majority() -> is_majority(sharing()).

serving() -> rabbit_boot_state:get() =:= ready andalso in_majority().

%% Called by the node that takes a snapshot. Also says which of the given local processes are dead.
view(Pids) ->
    Running = state() =:= 'RUNNING',
    View = #{name => mq_names:pod(node()),
             running => Running,
             members => mq_names:pods(members()),
             sees => mq_names:pods(sees()),
             partitioned => Running andalso or_else(fun rabbit_node_monitor:partitions/0, []) =/= [],
             stopping => flag(stopping),
             closed => flag(closed),
             alarm => Running andalso or_else(fun alarm/0, false),
             jobs => mq_tasks:jobs(),
             deep => or_else(fun deep/0, [])},
    {View, [Pid || Pid <- Pids, (catch is_process_alive(Pid)) =/= true]}.

or_else(Fun, Default) ->
    try Fun() catch _:_ -> Default end.

alarm() ->
    [] =/= [Node || {{resource_limit, _, Node}, _} <- rabbit_alarm:get_alarms(), Node =:= node()].

deep() ->
    Filled = ets:select(queue_coarse_metrics, [{{'$1', '_', '_', '$2', '_'}, [{'>', '$2', 0}], [{{'$1', '$2'}}]}]),
    [mq_names:queue_id(Name) || {Name, Messages} <- lists:sort(Filled),
                                Messages > ?DEEP_MESSAGES orelse bytes(Name) > ?DEEP_BYTES].

bytes(Name) ->
    lists:sum([proplists:get_value(message_bytes, Stats, 0) || {_, Stats, _} <- ets:lookup(queue_metrics, Name)]).

%% Peers start replacement mirrors only on nodes whose boot state is ready. Such a mirror would be
%% empty, and could be promoted when the next node stops.
close_clients() ->
    shut_clients_out(),
    set(closing, true),
    rabbit_boot_state:set(stopping).

shut_clients_out() ->
    _ = rabbit_maintenance:suspend_all_client_listeners(),
    %% The broker's own call asks every peer, dead ones too, once for each connection.
    Why = "this node is leaving the cluster",
    Closing = [spawn_monitor(fun() -> catch rabbit_reader:shutdown(Pid, Why) end) || Pid <- rabbit_networking:local_connections()],
    rabbit_event:notify(maintenance_connections_closed, #{reason => list_to_binary(Why)}),
    [receive {'DOWN', Monitor, _, _, _} -> ok end || {_, Monitor} <- Closing].

administrator(User, Password) ->
    Actor = mq_names:actor(),
    ok = case rabbit_auth_backend_internal:exists(User) of
             true -> rabbit_auth_backend_internal:change_password(User, Password, Actor);
             false -> rabbit_auth_backend_internal:add_user(User, Password, Actor)
         end,
    rabbit_auth_backend_internal:set_tags(User, [administrator], Actor).
