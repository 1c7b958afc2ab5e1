%% The broker's feature flags.
-module(mq_flags).
-export([disabled/0, enable/1]).

%% The stable ones, without Khepri and what would enable it on the way.
disabled() ->
    lists:sort([Name || {Name, Flag} <- maps:to_list(rabbit_feature_flags:list(disabled, stable)),
                        not lists:member(khepri_db, [Name | maps:get(depends_on, Flag, [])])]).

enable(Names) ->
    ok = rabbit_feature_flags:enable([binary_to_existing_atom(Name) || Name <- Names]).
