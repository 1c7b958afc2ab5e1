%% Turns one classic queue into an empty quorum queue, and leaves its messages in the spool. The
%% queue's record is replaced and never deleted, so its bindings stay and a route always ends somewhere.
-module(mq_swap).
-export([convert/2]).

%% For a message that was routed just before the record changed.
-define(LINGER, 2000).

convert(Name, Slot) ->
    case {rabbit_db_queue:get_durable(Name), mq_notes:read(Slot)} of
        {{error, not_found}, _} -> mq_notes:clear(Slot);
        {{ok, Stored}, Note} -> convert(amqqueue:is_classic(Stored), live(Stored), Slot, Note)
    end.

convert(false, _Q, _Slot, none) ->
    ok;
convert(false, Q, _Slot, Note) ->
    mq_raft:start(Q, Note);
convert(true, Q, Slot, Note) ->
    case rabbit_process:is_process_alive(amqqueue:get_pid(Q)) of
        true -> seize(amqqueue:get_pid(Q), amqqueue:get_name(Q), Slot);
        false when Note =:= none -> error(queue_is_down);
        false -> replace_dead(Q, Note)
    end.

live(Stored) ->
    case rabbit_amqqueue:lookup(amqqueue:get_name(Stored)) of
        {ok, Q} -> Q;
        {error, not_found} -> Stored
    end.

%% Its copy is confirmed, so its node need not return. A promotion or a boot would write the old record back.
replace_dead(Q, Note) ->
    Node = amqqueue:qnode(Q),
    [] = [Mirror || Mirror <- amqqueue:get_slave_pids(Q), rabbit_process:is_process_alive(Mirror)],
    true = not lists:member(Node, mq_node:connected()) orelse rabbit:is_running(Node),
    New = mq_raft:record(Q, Note),
    replace_record(New, amqqueue:get_pid(New)),
    ok = rabbit_binding:recover([], [amqqueue:get_name(Q)]),
    mq_raft:start(New, Note).

%% The rest runs inside the queue's own process, so the queue does nothing else meanwhile.
seize(Leader, Name, Slot) ->
    Reply = monitor(process, Leader, [{alias, reply_demonitor}]),
    spawn(fun() ->
                  Why = (catch sys:replace_state(Leader, fun(Server) -> inside(Server, Name, Slot, Reply) end, infinity)),
                  %% Heard only if nothing else was said. The state is not for a log: it holds messages.
                  Reply ! {Reply, {failed, case Why of {'EXIT', {Cause, _}} -> Cause; _ -> unknown end}}
          end),
    receive
        {Reply, swapped} -> ok;
        {Reply, {failed, Why}} -> error(Why);
        {'DOWN', Reply, _, _, Why} -> error({queue_ended, Why})
    end.

%% The places are those in gen_server2's and rabbit_amqqueue_process's state records.
inside(Server, Name, Slot, Reply) ->
    Queue = element(4, Server),
    Store = element(5, Queue),
    case copy(Store, element(6, Queue), Name, Slot) of
        {{failed, _} = Failure, Messages} ->
            Reply ! {Reply, Failure},
            setelement(4, Server, setelement(6, Queue, Messages));
        {Note, Messages} ->
            Waiting = [Signal || {_Priority, Signal} <- priority_queue:to_list(element(8, Server))],
            Outcome = try swap(Store, Messages, Waiting, Name, Note, Reply) catch _:Why -> Why end,
            %% A return would restart it, or delete the queue that now has its name.
            process_flag(trap_exit, false),
            exit(self(), {shutdown, Outcome})
    end.

%% Only the ready messages are kept in order. The others become ready as their consumers go.
copy(Store, Messages, Name, Slot) ->
    case Store:depth(Messages) =:= Store:len(Messages) of
        true -> copy_ready(Store, Messages, Name, Slot);
        false -> {{failed, a_consumer_still_holds_messages}, Messages}
    end.

copy_ready(Store, Messages, Name, Slot) ->
    Before = mq_notes:read(Slot),
    {Skip, Searched} = already_copied(Before, Store, Messages),
    Empty = mq_spool:open(),
    {Result, Read} = Store:fold(fun copy_one/4, {Skip, Empty, none}, Searched),
    try
        {_, Spool, Last} = case Result of {failed, Cause} -> error(Cause); _ -> Result end,
        Note = extend(Before, Name, mq_spool:close(Spool), Last),
        confirm_copy(Slot, Note),
        {Note, Read}
    catch
        _:Why -> {{failed, Why}, Read}
    end.

%% After a failure the queue may still hold what was copied, followed by dead letters that came since.
already_copied(#{<<"last">> := Last}, Store, Messages) ->
    {{Skip, _}, Searched} =
        Store:fold(fun(Message, _, _, {0, Seen}) ->
                           case id(Message) of
                               Last -> {stop, {Seen + 1, Seen}};
                               _ -> {cont, {0, Seen + 1}}
                           end
                   end, {0, 0}, Messages),
    {Skip, Searched};
already_copied(_Note, _Store, Messages) ->
    {0, Messages}.

copy_one(_Message, _Properties, _Unacknowledged, {Skip, Spool, Last}) when Skip > 0 ->
    {cont, {Skip - 1, Spool, Last}};
copy_one(Message, {message_properties, Expiry, _, _}, _Unacknowledged, {0, Spool, _}) ->
    try
        {cont, {0, mq_spool:add(keep_expired(Message, Expiry), Spool), Message}}
    catch
        _:Why -> {stop, {failed, Why}}
    end.

%% A message that expired behind the head of the queue must not get a second life.
keep_expired(Message, Expiry) ->
    case mc:ttl(Message) =/= undefined andalso Expiry =< os:system_time(microsecond) of
        true -> mc:set_ttl(0, Message);
        false -> Message
    end.

extend(none, Name, Parts, Last) -> extend(#{<<"raft">> => mq_raft:free_name(Name), <<"parts">> => []}, Name, Parts, Last);
extend(Note, _Name, [], _Last) -> Note;
extend(#{<<"parts">> := Earlier} = Note, _Name, Parts, Last) -> Note#{<<"parts">> := Earlier ++ Parts, <<"last">> => id(Last)}.

id(Message) -> base64:encode(mc:get_annotation(id, Message)).

confirm_copy(Slot, Note) -> mq_notes:commit(Slot, Note).

%% Until the quorum queue has a leader, its record points here. So this process catches what the
%% broker routes to the queue from first to last, and passes it on.
swap(Store, Messages, Waiting, Name, Note, Reply) ->
    {ok, Old} = rabbit_amqqueue:lookup(Name),
    New = mq_raft:record(Old, Note),
    _ = catch rabbit_quorum_queue:notify_decorators(Old, shutdown, []),
    erase_source(Store, Messages),
    rabbit_core_metrics:queue_deleted(Name),
    Catcher = list_to_atom("mq_catcher_" ++ integer_to_list(erlang:unique_integer([positive]))),
    register(Catcher, self()),
    replace_record(New, {Catcher, node()}),
    persist(fun() -> mq_raft:start(New, Note) end),
    Next = pass_on(Waiting ++ mailbox(), New, Note, 1),
    Reply ! {Reply, swapped},
    linger(New, Note, Next, ?LINGER div 20).

erase_source(Store, Messages) -> Store:delete_and_terminate(normal, Messages).

replace_record(New, Address) ->
    rabbit_mnesia:execute_mnesia_transaction(
      fun() ->
              [Old] = mnesia:wread({rabbit_durable_queue, amqqueue:get_name(New)}),
              true = amqqueue:is_classic(Old),
              ok = mnesia:write(rabbit_durable_queue, amqqueue:reset_mirroring_and_decorators(New), write),
              ok = mnesia:write(rabbit_queue, amqqueue:set_pid(New, Address), write),
              ok = mnesia:delete({gm_group, amqqueue:get_name(New)})
      end).

linger(_Q, _Note, _Next, 0) ->
    migrated;
linger(Q, Note, Next, Rounds) ->
    timer:sleep(20),
    linger(Q, Note, pass_on(mailbox(), Q, Note, Next), Rounds - 1).

mailbox() ->
    receive Signal -> [Signal | mailbox()] after 0 -> [] end.

%% The queue ignores a number that it has had, so a repeat adds no duplicate.
pass_on(Signals, Q, Note, Next) ->
    case lists:flatmap(fun routed/1, Signals) of
        [] -> Next;
        Caught -> persist(fun() -> mq_raft:enqueue(amqqueue:get_name(Q), mq_raft:leader(Q, Note), Caught, Next) end)
    end.

%% What was caught is only in this process, so an election is waited out.
persist(Work) -> persist(Work, 30).

persist(Work, 0) ->
    Work();
persist(Work, Tries) ->
    try Work() catch _:_ -> timer:sleep(500), persist(Work, Tries - 1) end.

routed({'$gen_cast', {deliver, {delivery, _Mandatory, _Confirm, _Sender, Message, _Number, _Flow}, _}}) -> [Message];
routed({'$gen_cast', {command, _Priority, {'$usr', {enqueue, _Sender, _Number, Message}, _}}}) -> [Message];
routed(_Other) -> [].
