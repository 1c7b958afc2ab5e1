%% Which policies' patterns match each queue. The broker records only the winner, and only its own
%% PCRE can say the rest. Results are kept, so a pattern meets a name once.
-module(mq_matches).
-export([init/0, for/2]).

init() ->
    ?MODULE = ets:new(?MODULE, [named_table, public]).

for(Policies, Queues) ->
    Names = maps:groups_from_list(fun amqqueue:get_vhost/1, fun amqqueue:get_name/1, Queues),
    ByVHost = maps:groups_from_list(fun(#{vhost := VHost}) -> VHost end, Policies),
    Known = maps:from_list(ets:tab2list(?MODULE)),
    [ets:delete(?MODULE, VHost) || VHost <- maps:keys(Known), not is_map_key(VHost, Names)],
    maps:from_list(
      lists:append([in_vhost(VHost, maps:get(VHost, ByVHost, []), InVHost, maps:get(VHost, Known, {[], #{}}))
                    || {VHost, InVHost} <- maps:to_list(Names)])).

in_vhost(VHost, Policies, Queues, {Tried, Hits} = Known) ->
    ByPattern = maps:groups_from_list(fun(#{pattern := Pattern}) -> Pattern end, fun(#{name := Name}) -> Name end, Policies),
    Patterns = lists:sort(maps:keys(ByPattern)),
    All = [{Pattern, Compiled} || Pattern <- Patterns, {ok, Compiled} <- [re:compile(Pattern)]],
    Untried = [Entry || {Pattern, _} = Entry <- All, not lists:member(Pattern, Tried)],
    Matching = [{Queue, case Hits of
                            #{Name := Old} -> lists:merge([P || P <- Old, is_map_key(P, ByPattern)], run(Untried, Name));
                            #{} -> run(All, Name)
                        end} || {resource, _, _, Name} = Queue <- Queues],
    Now = {Patterns, maps:from_list([{Name, Found} || {{resource, _, _, Name}, Found} <- Matching])},
    Now =:= Known orelse ets:insert(?MODULE, {VHost, Now}),
    [{Queue, lists:flatmap(fun(Pattern) -> maps:get(Pattern, ByPattern) end, Found)} || {Queue, Found} <- Matching].

run(Patterns, Name) ->
    [Pattern || {Pattern, Compiled} <- Patterns, re:run(Name, Compiled, [{capture, none}]) =:= match].
