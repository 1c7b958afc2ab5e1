%% Moves one queue's leader. The broker's transfer_leadership drops every other copy at once and can
%% promote an empty one; here only the old leader goes, and only after the heir is full.
-module(mq_moves).
-export([move/3, clear_leftovers/0]).

move(Name, Target, Spares) ->
    Q = mq_mirrors:lookup(Name),
    case amqqueue:get_sync_slave_pids(Q) of
        [] -> with_mirroring(Q, fun() -> hand_over(Name, Target, Spares) end);
        _ -> hand_over(Name, Target, Spares)
    end.

hand_over(Name, Target, Spares) ->
    Leader = amqqueue:get_pid(mq_mirrors:lookup(Name)),
    node(Leader) =/= Target orelse throw({skip, already_there}),
    mq_mirrors:add(Name, [Target | Spares]),
    mq_mirrors:sync(Name),
    [] = Spares -- mq_mirrors:full_copies(mq_mirrors:lookup(Name)),
    make_heir(Name, Leader, Target) orelse throw({skip, copies_changed}),
    mq_mirrors:drop_process(Leader),
    mq_mirrors:await(Name, fun(Q) -> amqqueue:get_pid(Q) =/= Leader end),
    %% The broker never puts a replacement on the node that has just lost its copy.
    {_, Wanted} = rabbit_mirror_queue_misc:suggested_queue_nodes(mq_mirrors:lookup(Name)),
    mq_mirrors:add(Name, Wanted),
    mq_mirrors:sync(Name).

%% The first mirror in the record is the one that gets promoted. Among synchronised mirrors the order
%% means nothing else: the ring in which they replicate is joined at random places.
make_heir(Name, Leader, Target) ->
    rabbit_mnesia:execute_mnesia_transaction(
      fun() ->
              [Q] = mnesia:wread({rabbit_queue, Name}),
              case {amqqueue:get_pid(Q), [Pid || Pid <- amqqueue:get_sync_slave_pids(Q), node(Pid) =:= Target]} of
                  {Leader, [Heir]} ->
                      Mirrors = [Heir | amqqueue:get_slave_pids(Q) -- [Heir]],
                      ok = mnesia:write(rabbit_queue, amqqueue:set_slave_pids(Q, Mirrors), write),
                      true;
                  _ ->
                      false
              end
      end).

%% Only a mirrored queue can move, so for the move it gets a policy of its own: its present settings,
%% one copy, and no promotion of a mirror that is still filling.
with_mirroring(Q, Move) ->
    {resource, VHost, _, Queue} = Name = amqqueue:get_name(Q),
    Present = case amqqueue:get_policy(Q) of undefined -> []; Found -> Found end,
    Definition = [{<<"ha-mode">>, <<"exactly">>}, {<<"ha-params">>, 1}, {<<"ha-promote-on-failure">>, <<"when-synced">>}
                  | [Setting || {Key, _} = Setting <- proplists:get_value(definition, Present, []), string:prefix(Key, "ha-") =:= nomatch]],
    Pattern = iolist_to_binary(["\\A", [io_lib:format("\\x~2.16.0b", [Byte]) || <<Byte>> <= Queue], "\\z"]),
    Policy = <<(prefix())/binary, (binary:encode_hex(erlang:md5(Queue)))/binary>>,
    Priority = proplists:get_value(priority, Present, 0) + 1,
    ok = rabbit_policy:set(VHost, Policy, Pattern, Definition, Priority, <<"classic_queues">>, mq_names:actor()),
    try
        mq_mirrors:await(Name, fun mq_mirrors:has_started_mirroring/1),
        %% Lets the leader finish with the new policy, which would drop a mirror added meanwhile.
        _ = rabbit_amqqueue:info(mq_mirrors:lookup(Name), [messages]),
        Move()
    after
        rabbit_policy:delete(VHost, Policy, mq_names:actor())
    end.

%% Policies of moves that this node was making when it died.
clear_leftovers() ->
    [catch rabbit_policy:delete(proplists:get_value(vhost, Policy), Name, mq_names:actor())
     || Policy <- rabbit_policy:list(), Name <- [proplists:get_value(name, Policy)], string:prefix(Name, prefix()) =/= nomatch],
    ok.

prefix() -> <<"mirroredqueue.io/move/", (mq_names:pod(node()))/binary, "/">>.
