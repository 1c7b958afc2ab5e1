%% When a booting node and its peers dial each other at once, the handshake between their global
%% name servers can hang, and the boot with it. RabbitMQ starts that handshake again after 20 s, by
%% telling both servers that the link went down and came back. This does the same much sooner.
-module(mq_global).
-export([during/1]).

during(Boot) ->
    Watcher = spawn(fun() -> watch([], 800) end),
    try Boot() after exit(Watcher, kill) end.

%% The patience doubles, so that a handshake which is only slow gets to finish.
watch(Before, Patience) ->
    timer:sleep(Patience),
    {dictionary, Notes} = process_info(whereis(global_name_server), dictionary),
    Open = [{Peer, Tag} || {{sync_tag_his, Peer}, Tag} <- Notes],
    case [Peer || {Peer, _} = Handshake <- Open, lists:member(Handshake, Before)] of
        [] ->
            watch(Open, Patience);
        Stuck ->
            [catch restart_handshake(Peer) || Peer <- Stuck],
            watch([], 2 * Patience)
    end.

restart_handshake(Peer) ->
    logger:notice("Restarting the stalled global name handshake with ~ts", [Peer]),
    Ends = [{Here, There, link_as_seen(Here, There)} || {Here, There} <- [{node(), Peer}, {Peer, node()}]],
    [{global_name_server, Here} ! {Event, There, Link} || Event <- [nodedown, nodeup], {Here, There, Link} <- Ends].

link_as_seen(Here, There) ->
    {There, Link} = lists:keyfind(There, 1, erpc:call(Here, erlang, nodes, [visible, #{connection_id => true}], 2000)),
    Link.
