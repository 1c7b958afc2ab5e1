%% Shuts clients out the moment this node is left in a minority. The broker pauses a little later,
%% and not at all if the link returns first. It would then confirm messages into queues that the
%% majority has taken over, and lose them when it restarts.
-module(mq_fence).
-export([start/0]).

start() ->
    spawn(fun() -> ok = net_kernel:monitor_nodes(true), open() end).

open() ->
    receive
        {nodedown, _} ->
            case rabbit:is_running() andalso not mq_node:in_majority() of
                true -> catch mq_node:shut_clients_out(), fenced();
                false -> open()
            end;
        {nodeup, Node} ->
            lists:prefix("rabbit@", atom_to_list(Node)) andalso mq_epmd:learn(Node),
            open()
    end.

fenced() ->
    timer:sleep(200),
    case rabbit:is_running() of
        false ->
            open();
        true ->
            case mq_node:in_majority() of
                true -> catch rabbit_maintenance:resume_all_client_listeners(), open();
                false -> fenced()
            end
    end.
