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
            case rabbit:is_running() andalso not in_majority() of
                true -> catch mq_node:shut_clients_out(), fenced();
                false -> open()
            end;
        _ ->
            open()
    end.

%% Only a shared database counts: after a partition the links come back without it.
fenced() ->
    timer:sleep(200),
    case rabbit:is_running() of
        false ->
            open();
        true ->
            case in_majority() of
                true -> catch rabbit_maintenance:resume_all_client_listeners(), open();
                false -> fenced()
            end
    end.

in_majority() ->
    2 * length([Node || Node <- mq_node:connected(), lists:member(Node, mq_node:sees())]) > length(mq_node:members()).
