%% Converts between the names in the agent's JSON and the broker's terms.
-module(mq_names).
-export([node/1, nodes/1, pod/1, pods/1, queue/1, queue_id/1, actor/0]).
-compile({no_auto_import, [node/1, nodes/1]}).

node(Pod) -> binary_to_atom(<<"rabbit@", Pod/binary>>).

nodes(Pods) -> [node(Pod) || Pod <- Pods].

pod(Node) when is_atom(Node) -> pod(atom_to_binary(Node));
pod(<<"rabbit@", Pod/binary>>) -> Pod;
pod(Other) -> Other.

pods(Nodes) -> [pod(Node) || Node <- Nodes].

queue(#{<<"vhost">> := VHost, <<"name">> := Name}) -> rabbit_misc:r(VHost, queue, Name).

queue_id({resource, VHost, queue, Name}) -> #{vhost => VHost, name => Name}.

%% Who the broker's log and events say acted.
actor() -> <<"mirroredqueue-agent">>.
