%% The agent's way into the broker's VM: a fixed list of calls on a Unix socket, with JSON both ways.
%% It plans nothing. As the boot module it answers even while the broker waits, pauses or stops.
-module(mq_bridge).
-export([boot/0]).

boot() ->
    Parent = self(),
    spawn(fun() -> listen(Parent) end),
    receive listening -> ok end,
    mq_code:prepare(),
    mq_terms:distrust_after_crash(),
    ok = mq_global:during(fun rabbit:boot/0),
    mq_node:booted(),
    mq_copies:keep_marked(),
    mq_migration:watch().

listen(Parent) ->
    Path = os:getenv("MQ_BRIDGE_SOCKET"),
    _ = file:delete(Path),
    {ok, Listener} = gen_tcp:listen(0, [binary, {ifaddr, {local, Path}}, {packet, 4}, {active, false}, {backlog, 64}]),
    mq_epmd:init(),
    mq_node:init(),
    mq_fence:start(),
    mq_links:start(),
    mq_tasks:init(),
    mq_matches:init(),
    Parent ! listening,
    accept(Listener).

accept(Listener) ->
    case gen_tcp:accept(Listener) of
        {ok, Socket} ->
            Handler = spawn(fun() -> receive go -> serve(Socket) end end),
            _ = gen_tcp:controlling_process(Socket, Handler),
            Handler ! go;
        {error, _OutOfDescriptors} ->
            timer:sleep(100)
    end,
    accept(Listener).

serve(Socket) ->
    case gen_tcp:recv(Socket, 0, 5000) of
        {ok, Request} -> _ = gen_tcp:send(Socket, answer(Request));
        {error, _} -> ok
    end,
    gen_tcp:close(Socket).

%% The first byte says whether the call worked. No arguments: they could show a password.
answer(Request) ->
    try
        [0 | reply(call(rabbit_json:decode(Request)))]
    catch
        _:Reason:Stack ->
            Place = [{Module, Function} || {Module, Function, _, _} <- lists:sublist(Stack, 1)],
            [1, unicode:characters_to_binary(io_lib:format("~0tP in ~0p", [Reason, 30, Place]))]
    end.

reply(ok) -> [];
reply({raw, Bytes}) -> [Bytes];
reply(Term) -> [rabbit_json:encode(Term)].

call(#{<<"type">> := <<"Local">>}) -> mq_node:local();
call(#{<<"type">> := <<"Snapshot">>, <<"unless">> := Tag}) -> {raw, mq_snapshot:tagged(Tag)};
call(#{<<"type">> := <<"Depths">>}) -> mq_snapshot:depths();
call(#{<<"type">> := <<"Stopping">>, <<"state">> := State}) -> mq_node:set(stopping, State);
call(#{<<"type">> := <<"CloseClients">>}) -> mq_node:close_clients();
call(#{<<"type">> := <<"Closed">>}) -> mq_node:set(closed, true);
call(#{<<"type">> := <<"ReloadCertificates">>}) -> ssl:clear_pem_cache();
call(#{<<"type">> := <<"Vacate">>}) -> mq_members:vacate();
call(#{<<"type">> := <<"StopApp">>}) -> rabbit:stop();
call(#{<<"type">> := <<"Administrator">>, <<"user">> := User, <<"password">> := Password}) ->
    mq_node:administrator(User, Password);
call(#{<<"type">> := <<"Survey">>, <<"vhosts">> := VHosts, <<"pattern">> := Pattern}) -> mq_survey:take(VHosts, Pattern);
call(#{<<"type">> := <<"Migrate">>} = Batch) -> mq_migration:start(Batch);
call(#{<<"type">> := <<"EnableFlags">>, <<"flags">> := Flags}) -> mq_flags:enable(Flags);
call(#{<<"type">> := <<"Work">>, <<"tasks">> := Tasks}) -> mq_tasks:start(Tasks);
call(#{<<"type">> := <<"Forget">>, <<"nodes">> := Nodes, <<"giveUp">> := GiveUp}) ->
    mq_members:forget(mq_names:nodes(Nodes), [mq_names:queue(Q) || Q <- GiveUp]).
