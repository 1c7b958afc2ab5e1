%% On 3.13, a redeclaration that names no type is accepted for a quorum queue only where the vhost's
%% default type is set. Every import or update of a vhost that names none unsets it again.
-module(mq_redeclaration).
-export([allow/1, keep/0]).

-define(NOTE, <<"migrated">>).

allow(VHost) ->
    mq_notes:write(?NOTE, #{vhosts => lists:usort([VHost | vhosts()])}),
    keep().

keep() ->
    [ok = rabbit_vhost:update_metadata(VHost, #{default_queue_type => <<"classic">>}, mq_names:actor())
     || VHost <- vhosts(), lists:member(vhost:get_default_queue_type(rabbit_vhost:lookup(VHost)), [undefined, <<"undefined">>])].

vhosts() ->
    [VHost || #{<<"vhosts">> := VHosts} <- [mq_notes:read(?NOTE)], VHost <- VHosts, rabbit_vhost:exists(VHost)].
