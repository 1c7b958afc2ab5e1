%% A queue's messages in a file on every node, while the queue changes its type. A file is a series
%% of batches, each a length and a list of messages in Erlang's external format.
-module(mq_spool).
-export([open/0, add/2, close/1, read/2, discard/1, files/0, delete/1]).
-export([append/2, flush/1, batch/3]).

-define(BATCH_MESSAGES, 2000).
-define(BATCH_BYTES, 2 * 1024 * 1024).
-define(TIMEOUT, 60000).

-record(spool, {file, nodes, size = 0, batch = [], messages = 0, bytes = 0}).

open() ->
    #spool{file = binary:encode_hex(rabbit_guid:gen_secure()), nodes = mq_node:connected()}.

add(Message, #spool{batch = Batch, messages = Messages, bytes = Bytes} = Spool) ->
    {Meta, Body} = mc:size(Message),
    Fuller = Spool#spool{batch = [Message | Batch], messages = Messages + 1, bytes = Bytes + Meta + Body},
    case Messages + 1 >= ?BATCH_MESSAGES orelse Fuller#spool.bytes >= ?BATCH_BYTES of
        true -> write(Fuller);
        false -> Fuller
    end.

%% Returns the parts to note: none for an empty queue.
close(#spool{size = 0, batch = []}) ->
    [];
close(#spool{batch = [], file = File, size = Size, nodes = Nodes}) ->
    true = mq_node:is_majority(Nodes),
    everywhere(Nodes, flush, [File], Size),
    [#{<<"file">> => File, <<"size">> => Size, <<"offset">> => 0}];
close(Spool) ->
    close(write(Spool)).

write(#spool{file = File, nodes = Nodes, size = Size, batch = Batch} = Spool) ->
    Bytes = term_to_binary(lists:reverse(Batch)),
    everywhere(Nodes, append, [File, Bytes], ok),
    Spool#spool{size = Size + 8 + byte_size(Bytes), batch = [], messages = 0, bytes = 0}.

everywhere(Nodes, Function, Arguments, Expected) ->
    case [Failure || {_, Answer} = Failure <- lists:zip(Nodes, erpc:multicall(Nodes, ?MODULE, Function, Arguments, ?TIMEOUT)),
                     Answer =/= {ok, Expected}] of
        [] -> ok;
        Failures -> error({cannot_write_the_copy, Failures})
    end.

%% The next batch of a part and the offset after it, from the first node that has the whole file.
read(#{<<"file">> := File}, []) ->
    error({no_running_node_has_the_copy, File});
read(#{<<"file">> := File, <<"size">> := Size, <<"offset">> := Offset} = Part, [Node | Others]) ->
    try erpc:call(Node, ?MODULE, batch, [File, Size, Offset], ?TIMEOUT) of
        Bytes -> {binary_to_term(Bytes), Offset + 8 + byte_size(Bytes)}
    catch
        _:_ -> read(Part, Others)
    end.

discard(#{<<"file">> := File}) -> erpc:multicast(mq_node:connected(), ?MODULE, delete, [File]).

files() ->
    case file:list_dir(folder()) of
        {ok, Files} -> Files;
        {error, _} -> []
    end.

delete(File) -> file:delete(path(File), [raw]).

append(File, Bytes) ->
    _ = file:make_dir(folder()),
    file:write_file(path(File), [<<(byte_size(Bytes)):64>>, Bytes], [raw, append]).

flush(File) ->
    [ok = with(Path, Modes, fun file:sync/1) || {Path, Modes} <- [{path(File), []}, {folder(), [directory]}, {rabbit:data_dir(), [directory]}]],
    filelib:file_size(path(File)).

batch(File, Size, Offset) ->
    Size = filelib:file_size(path(File)),
    with(path(File), [], fun(Handle) ->
                                 {ok, <<Length:64>>} = file:pread(Handle, Offset, 8),
                                 {ok, <<Bytes:Length/binary>>} = file:pread(Handle, Offset + 8, Length),
                                 Bytes
                         end).

with(Path, Modes, Use) ->
    {ok, Handle} = file:open(Path, [raw, binary, read | Modes]),
    try Use(Handle) after file:close(Handle) end.

path(File) -> filename:join(folder(), File).

folder() -> filename:join(rabbit:data_dir(), "mirroredqueue-spool").
