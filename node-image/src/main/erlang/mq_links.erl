%% Turns a broken link between two nodes into the failure of one of them. Otherwise each end takes
%% the other for dead, and both rewrite the queues' records through the nodes that they still share.
%% RabbitMQ pauses an end only after that, and leaves queues without a leader.
-module(mq_links).
-export([start/0, doubts/0, yield/0]).

-define(PERIOD, 1000).
-define(TIMEOUT, 1000).

%% After a node's short outage its links resume one by one, each on its own TCP timer.
-define(RESUMING, 3000).

%% A node that loses one link after another is the likelier culprit.
-define(GRUDGE, 60000).

start() ->
    ?MODULE = ets:new(?MODULE, [named_table, public]),
    register(mq_witness, spawn(fun witness/0)),
    spawn(fun() -> ok = net_kernel:monitor_nodes(true), watch() end).

watch() ->
    receive _NodeUpOrDown -> ok after ?PERIOD -> ok end,
    catch look(),
    watch().

look() ->
    Peers = mq_node:connected() -- [node()],
    [erlang:send({mq_witness, Peer}, alive, [noconnect, nosuspend]) || Peer <- Peers],
    [ets:insert(?MODULE, {Peer, received(Peer), clock()}) || Peer <- Peers, silence(Peer) =:= 0],
    true = mq_store:has_mirrors(),
    {Gone, Quiet} = doubts(),
    [note({quiet, Peer}) || Peer <- Quiet],
    %% Both ends of a link choose the same witness.
    [Witness | _] = Peers -- (Gone ++ Quiet),
    %% The broker acts on silence after three quarters of the tick time at the earliest.
    [erlang:send({mq_witness, Witness}, {lost, node(), Peer}, [noconnect, nosuspend])
     || Peer <- Gone ++ [Silent || Silent <- Quiet, silence(Silent) >= tick_time() div 2]].

%% The members that this node has lost, even if it has dialled them again, and those that it has not heard lately.
doubts() ->
    true = mq_node:serving(),
    Sharing = mq_node:sharing(),
    {mq_node:members() -- Sharing, [Peer || Peer <- Sharing -- [node()], silence(Peer) >= tick_time() div 4]}.

%% By bytes, so that a link which is only busy is not silent.
silence(Peer) ->
    Received = received(Peer),
    case ets:lookup(?MODULE, Peer) of
        [{_, Received, Since}] -> max(1, clock() - Since);
        _ -> 0
    end.

received(Peer) ->
    {_, Socket} = lists:keyfind(Peer, 1, erlang:system_info(dist_ctrl)),
    {Socket, erlang:port_info(Socket, input)}.

witness() ->
    receive
        {lost, One, Other} -> catch judge(One, Other);
        _ -> ok
    end,
    witness().

%% Both ends must answer and be serving, so a node that is dead, frozen, booting or stopping is no case.
judge(One, Other) ->
    {Gone, Quiet} = doubts(),
    [] = [End || End <- [One, Other], lists:member(End, Gone ++ Quiet) orelse noted({quiet, End}, ?RESUMING)],
    [{ok, {OthersGone, OthersQuiet}}, {ok, {OnesGone, OnesQuiet}}] = erpc:multicall([Other, One], ?MODULE, doubts, [], ?TIMEOUT),
    true = lists:member(Other, OnesGone) orelse (lists:member(Other, OnesQuiet) andalso lists:member(One, OthersQuiet)),
    [{_, _, Stays}, {_, _, Goes}] =
        lists:sort([{length(Doubts), noted({spared, End}, ?GRUDGE), End}
                    || {End, Doubts} <- [{One, OnesGone ++ OnesQuiet}, {Other, OthersGone ++ OthersQuiet}]]),
    note({spared, Stays}),
    logger:warning("Halting ~ts, because it and ~ts have lost each other", [Goes, Stays]),
    {'EXIT', {{erpc, noconnection}, _}} = (catch erpc:call(Goes, ?MODULE, yield, [], 5 * ?TIMEOUT)),
    erpc:cast(Stays, erlang, disconnect_node, [Goes]).

%% An orderly stop would write to the database, which waits for the peer. The agent knows this code.
yield() -> erlang:halt(75, [{flush, false}]).

note(Fact) -> ets:insert(?MODULE, {Fact, clock()}).

noted(Fact, Within) -> [] =/= [At || {_, At} <- ets:lookup(?MODULE, Fact), clock() - At < Within].

tick_time() -> 1000 * application:get_env(kernel, net_ticktime, 60).

clock() -> erlang:monotonic_time(millisecond).
