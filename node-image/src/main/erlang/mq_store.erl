%% What differs between RabbitMQ 3.13 and 4, and between their databases, Mnesia and Khepri.
-module(mq_store).
-export([has_mirrors/0, mirrors/1, synced_mirrors/1, khepri/0, members/0, sees/0, database/0, revision/0,
         durable_names/0, drop_record/1]).

has_mirrors() ->
    {module, amqqueue} = code:ensure_loaded(amqqueue),
    erlang:function_exported(amqqueue, get_slave_pids, 1).

mirrors(Q) -> [Pid || has_mirrors(), Pid <- amqqueue:get_slave_pids(Q)].

synced_mirrors(Q) -> [Pid || has_mirrors(), Pid <- amqqueue:get_sync_slave_pids(Q)].

%% Asking for a flag would load the registry of a broker that is not that far yet.
khepri() ->
    lists:member(rabbit_boot_state:get(), [core_started, ready, stopping]) andalso
        (catch rabbit_khepri:get_feature_state()) =:= enabled.

members() ->
    lists:sort(case khepri() of
                   true -> [Node || Members <- [catch ra_leaderboard:lookup_members(rabbitmq_metadata)], is_list(Members), {_, Node} <- Members];
                   false -> mnesia_info(db_nodes, [])
               end).

%% Khepri's members never go separate ways, so a link is all that it takes to share it.
sees() ->
    case khepri() of
        true -> mq_node:connected();
        false -> lists:sort(mnesia_info(running_db_nodes, []))
    end.

%% New after a reset, and no import can change it. A table's cookie is the same on all members.
database() ->
    try
        case khepri() of
            true -> <<"khepri:", (ra_directory:uid_of(coordination, rabbitmq_metadata))/binary>>;
            false -> integer_to_binary(erlang:phash2(mnesia:table_info(rabbit_vhost, cookie), 1 bsl 32))
        end
    catch
        _:_ -> <<>>
    end.

%% Every change to a durable queue's record is logged, wherever it was made.
revision() -> mnesia_info(transaction_log_writes, 0).

%% Khepri has one record for each queue, and no second table of the durable ones.
durable_names() -> [Name || not khepri(), Name <- mnesia:dirty_all_keys(rabbit_durable_queue)].

%% Returns what puts the queue's bindings back in force once it is declared again. Mnesia keeps them meanwhile.
drop_record(Name) ->
    case khepri() of
        true ->
            Bindings = rabbit_db_binding:get_all_for_destination(Name),
            _ = rabbit_db_queue:delete(Name, normal),
            fun() -> [rabbit_binding:add(Binding, mq_names:actor()) || Binding <- Bindings] end;
        false ->
            Tables = [rabbit_queue, rabbit_durable_queue] ++ [gm_group || has_mirrors()],
            rabbit_mnesia:execute_mnesia_transaction(fun() -> [ok = mnesia:delete({Table, Name}) || Table <- Tables] end),
            fun() -> ok = rabbit_binding:recover([], [Name]) end
    end.

%% A stopped Mnesia would ask its peers.
mnesia_info(Item, Default) ->
    try
        yes = mnesia:system_info(is_running),
        mnesia:system_info(Item)
    catch
        _:_ -> Default
    end.
