%% Erlang's own port lookup, with a time limit. A call that a Service routed to a pod's previous
%% address hangs for seconds, and meanwhile this node turns away the new pod's calls as duplicates.
-module(mq_epmd).
-export([start_link/0, register_node/2, register_node/3, port_please/2, port_please/3, names/1]).

-define(LOOKUP_TIMEOUT, 700).

port_please(Name, Host) -> port_please(Name, Host, ?LOOKUP_TIMEOUT).

port_please(Name, Host, Timeout) -> erl_epmd:port_please(Name, Host, Timeout).

start_link() -> erl_epmd:start_link().

register_node(Name, Port) -> erl_epmd:register_node(Name, Port).

register_node(Name, Port, Driver) -> erl_epmd:register_node(Name, Port, Driver).

names(Host) -> erl_epmd:names(Host).
