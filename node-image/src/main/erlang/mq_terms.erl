%% A copy of a queue that stops in good order notes its depth in recovery.dets, even while its node
%% runs on, and no later copy withdraws the note. After a crash the broker would believe it, and
%% bring the queue back with that old depth. Without notes it counts the messages on disk.
-module(mq_terms).
-export([distrust_after_crash/0, withdraw/0]).

distrust_after_crash() ->
    Dir = os:getenv("MQ_NODE_DIR"),
    [ok = file:delete(File) || Name <- filelib:wildcard("msg_stores/vhosts/*/recovery.dets", Dir),
                               File <- [filename:join(Dir, Name)], not was_closed(File)],
    ok.

%% While the node runs. In an orderly stop, a queue that is killed would leave the old note standing.
withdraw() ->
    [catch dets:delete_all_objects(VHost) || rabbit_boot_state:get() =:= ready, VHost <- rabbit_vhost:list_names(),
                                             dets:info(VHost, size) =/= 0],
    ok.

was_closed(File) ->
    case dets:open_file(?MODULE, [{file, File}, {access, read}, {repair, false}]) of
        {ok, Table} -> dets:close(Table) =:= ok;
        {error, _} -> false
    end.
