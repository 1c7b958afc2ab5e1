%% The broker's feature flags.
-module(mq_flags).
-export([disabled/0, enable/1]).

%% The stable ones, without Khepri and what would enable it on the way.
disabled() ->
    lists:sort([Name || {Name, Flag} <- maps:to_list(rabbit_feature_flags:list(disabled, stable)),
                        not lists:member(khepri_db, [Name | maps:get(depends_on, Flag, [])])]).

%% With the new flags on, publishes go to quorum queues in a new form. A queue that has not yet
%% switched to its new state machine confirms those and drops them.
enable(Names) ->
    case [Name || Q <- rabbit_amqqueue:list_by_type(rabbit_quorum_queue), not is_upgraded(Q), {resource, _, _, Name} <- [amqqueue:get_name(Q)]] of
        [] -> ok;
        Behind -> throw({quorum_queues_still_upgrading, length(Behind), lists:sublist(Behind, 3)})
    end,
    ok = rabbit_feature_flags:enable([binary_to_existing_atom(Name) || Name <- Names]).

is_upgraded(Q) ->
    {Group, _} = amqqueue:get_pid(Q),
    lists:all(fun(Node) ->
                      case catch ra:member_overview({Group, Node}, 2000) of
                          {ok, #{effective_machine_version := Version}, _} -> Version =:= rabbit_fifo:version();
                          _ -> false
                      end
              end, mq_snapshot:replicas(Q)).
