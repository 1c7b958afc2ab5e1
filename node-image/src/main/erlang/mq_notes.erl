%% JSON values kept as global parameters, where every node reads them and they outlive any one node.
-module(mq_notes).
-export([read/1, read_all/1, write/2, commit/2, clear/1, flushed/1]).

read(Name) ->
    decode(rabbit_runtime_parameters:value_global(key(Name))).

%% By the rest of each name. A note that somebody has mangled counts as absent.
read_all(Prefix) ->
    [{Rest, Note} || Parameter <- lists:sort(rabbit_runtime_parameters:list_global()),
                     Name <- [rabbit_data_coercion:to_binary(proplists:get_value(name, Parameter))],
                     Rest <- [string:prefix(Name, atom_to_binary(key(Prefix)))], Rest =/= nomatch,
                     #{} = Note <- [decode(proplists:get_value(value, Parameter))]].

write(Name, Note) ->
    ok = rabbit_runtime_parameters:set_global(key(Name), iolist_to_binary(rabbit_json:encode(Note)), mq_names:actor()).

%% For a note that must not be lost: a minority's writes are, and so is what a power cut finds unflushed.
commit(Name, Note) ->
    write(Name, Note),
    Answers = erpc:multicall(mq_node:connected(), ?MODULE, flushed, [Name], 30000),
    true = mq_node:is_majority([Answer || Answer <- Answers, Answer =:= {ok, Note}]),
    ok.

flushed(Name) ->
    ok = mnesia:sync_log(),
    read(Name).

clear(Name) ->
    _ = rabbit_runtime_parameters:clear_global(key(Name), mq_names:actor()),
    ok.

key(Name) -> binary_to_atom(iolist_to_binary(["mirroredqueue.io/", Name])).

decode(Value) ->
    case catch rabbit_json:decode(Value) of
        #{} = Note -> Note;
        _ -> none
    end.
