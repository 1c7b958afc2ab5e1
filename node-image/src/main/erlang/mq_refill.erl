%% Moves a swapped queue's messages from the spool into it. After a failure it goes on from the last
%% batch that it noted, so at most one batch arrives twice.
-module(mq_refill).
-export([run/2]).

run(Name, Slot) ->
    #{<<"parts">> := Parts} = Note = mq_notes:read(Slot),
    Parts =:= [] orelse fill(Name, Slot, Note, mq_raft:leader(quorum(Name), Note), 1),
    _ = quorum(Name),
    complete(Slot, Parts).

quorum(Name) ->
    {ok, Q} = rabbit_amqqueue:lookup(Name),
    true = amqqueue:is_quorum(Q),
    Q.

fill(_Name, _Slot, #{<<"parts">> := []}, _Leader, _Next) ->
    ok;
fill(Name, Slot, #{<<"parts">> := [#{<<"size">> := Size} = Part | Later]} = Note, Leader, Next) ->
    await_no_alarm(),
    {Messages, Offset} = mq_spool:read(Part, [node() | mq_node:connected() -- [node()]]),
    After = mq_raft:enqueue(Name, Leader, Messages, Next),
    Left = Note#{<<"parts">> := [Part#{<<"offset">> := Offset} || Offset < Size] ++ Later},
    note_progress(Slot, Left),
    fill(Name, Slot, Left, Leader, After).

note_progress(_Slot, #{<<"parts">> := []}) -> ok;
note_progress(Slot, Note) -> mq_notes:write(Slot, Note).

%% The files go only when no power cut can bring back the note that names them.
complete(Slot, Parts) ->
    mq_notes:clear(Slot),
    Parts =:= [] orelse erpc:multicall(mq_node:connected(), mnesia, sync_log, [], 30000),
    lists:foreach(fun mq_spool:discard/1, Parts).

%% Raft's memory is freed by itself, a moment after it has written its log out. Disk is not, and
%% the vhost's consumers are shut out, so that alarm is not waited for.
await_no_alarm() -> await_no_alarm(100).

await_no_alarm(Tries) ->
    Tries > 0 andalso [] =/= [Node || {{resource_limit, memory, Node}, _} <- rabbit_alarm:get_alarms()] andalso
        begin timer:sleep(100), await_no_alarm(Tries - 1) end.
