%% Erlang's own address and port lookups, made to fail fast. The broker dials a dead peer once for
%% each of that peer's queues before it acts on the death, so slow failures keep a minority from
%% pausing. And while a call to a pod's previous address hangs, the new pod is turned away.
-module(mq_epmd).
-export([init/0, learn/1, start_link/0, register_node/2, register_node/3, address_please/3, port_please/2, names/1]).

-define(TIMEOUT, 700).
-define(REMEMBER, 2000).

init() ->
    ?MODULE = ets:new(?MODULE, [named_table, public]).

%% Of a peer that dialled us, we would otherwise first ask for the address when DNS is cut off too.
learn(Node) ->
    [_Name, Host] = string:split(atom_to_list(Node), "@"),
    spawn(fun() -> address_please("rabbit", Host, inet) end).

%% A node's Service keeps its address, so the last one known serves while DNS does not answer.
address_please(_Name, Host, Family) ->
    Key = {Host, Family},
    Now = clock(),
    case ets:lookup(?MODULE, Key) of
        [{_, Known, At}] when Now - At < ?REMEMBER -> Known;
        [{_, Known, _}] -> remember(Key, fresh_or(Known, Host, Family));
        [] -> case inet:getaddr(Host, Family) of {ok, _} = First -> remember(Key, First); Error -> Error end
    end.

%% The native resolver ignores the timeout that inet:getaddr takes.
fresh_or(Known, Host, Family) ->
    {_, Monitor} = spawn_monitor(fun() -> exit(inet:getaddr(Host, Family)) end),
    receive
        {'DOWN', Monitor, _, _, {ok, _} = Fresh} -> Fresh;
        {'DOWN', Monitor, _, _, _} -> Known
    after ?TIMEOUT ->
        demonitor(Monitor, [flush]),
        Known
    end.

port_please(Name, Address) ->
    Start = clock(),
    case ets:lookup(?MODULE, Address) of
        [{_, noport, At}] when Start - At < ?REMEMBER ->
            noport;
        _ ->
            Answer = erl_epmd:port_please(Name, Address, ?TIMEOUT),
            Answer =:= noport andalso clock() - Start >= ?TIMEOUT andalso remember(Address, noport),
            Answer
    end.

remember(Key, Answer) ->
    true = ets:insert(?MODULE, {Key, Answer, clock()}),
    Answer.

clock() -> erlang:monotonic_time(millisecond).

start_link() -> erl_epmd:start_link().

register_node(Name, Port) -> erl_epmd:register_node(Name, Port).

register_node(Name, Port, Driver) -> erl_epmd:register_node(Name, Port, Driver).

names(Host) -> erl_epmd:names(Host).
