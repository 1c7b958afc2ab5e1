%% Leaves a mark in the folder of each full copy of a mirrored queue. The broker erases the folder
%% when it drops the copy, so a mark on a stopped node proves that the copy is still there.
-module(mq_copies).
-export([keep_marked/0]).

%% DataVolume.java reads these.
-define(MARK, ".mirroredqueue-copy").
-define(PERIOD, 1000).

%% A purge erases the leader's folder too, and nothing announces it. This many marks are checked each period.
-define(CHECKS, 100).

keep_marked() ->
    mq_store:has_mirrors() andalso spawn(fun() -> register(mq_flusher, spawn(fun flusher/0)), loop(0, none, #{}) end).

loop(Turn, Revision, Copies) ->
    {Now, Found} = try look(Turn, Revision, Copies) catch _:_NotRunning -> {none, #{}} end,
    timer:sleep(?PERIOD),
    loop(Turn + 1, Now, Found).

look(Turn, Revision, Known) ->
    true = lists:member(rabbit_boot_state:get(), [ready, stopping]),
    Now = mq_store:revision(),
    %% A copy that stops changes the revision, so this is also when it may have left a note.
    Copies = if Now =:= Revision -> Known; true -> mq_terms:withdraw(), full_copies(Known) end,
    Turns = 1 + map_size(Copies) div ?CHECKS,
    [mark(Pid, Copy) || {Pid, {File, _} = Copy} <- maps:to_list(Copies),
                        not is_map_key(Pid, Known) orelse erlang:phash2(Pid, Turns) =:= Turn rem Turns,
                        not filelib:is_regular(File, prim_file)],
    {Now, Copies}.

full_copies(Known) ->
    maps:from_list([{Pid, case Known of #{Pid := Copy} -> Copy; _ -> {file(Q), amqqueue:get_name(Q)} end}
                    || Q <- rabbit_db_queue:get_all_by_type(rabbit_classic_queue), amqqueue:is_durable(Q),
                       [_ | _] = Synced <- [mq_store:synced_mirrors(Q)],
                       Pid <- [amqqueue:get_pid(Q) | Synced], node(Pid) =:= node()]).

%% A priority queue has a folder for each priority, and always one for 0.
file(Q) ->
    {resource, VHost, queue, Name} = amqqueue:get_name(Q),
    Stored = case rabbit_misc:table_lookup(amqqueue:get_arguments(Q), <<"x-max-priority">>) of
                 {_, Max} when is_integer(Max) -> <<Name/binary, 0, 0>>;
                 _ -> Name
             end,
    Folder = rabbit_classic_queue_index_v2:queue_dir(rabbit_vhost:msg_store_dir_path(VHost), rabbit_misc:r(VHost, queue, Stored)),
    filename:join(Folder, <<?MARK>>).

%% In the copy's own process, so that the mark cannot land in the folder of its successor.
mark(Pid, {File, Name}) ->
    rabbit_amqqueue:run_backing_queue(Pid, rabbit_variable_queue, fun(_, State) -> catch write(File, Name), State end).

write(File, Name) ->
    ok = filelib:ensure_dir(File),
    ok = file:write_file(File, rabbit_json:encode(mq_names:queue_id(Name)), [raw]),
    mq_flusher ! File.

%% Not in the queue's process, which has clients to serve.
flusher() ->
    receive File -> catch flush(File) end,
    flusher().

flush(File) ->
    {ok, Handle} = file:open(File, [read, raw]),
    try file:sync(Handle) after file:close(Handle) end.
