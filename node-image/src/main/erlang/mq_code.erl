%% Most of a boot is spent loading code, one module at a time, and much of that code never runs.
-module(mq_code).
-export([prepare/0]).

%% The management plugin loads every module that any application lists, to look for extensions.
%% These libraries have none. Unlisted, their modules are still loaded when they are called.
-define(LIBRARIES, [asn1, compiler, cowlib, cowboy, inets, jose, observer_cli, os_mon, osiris, public_key, ra,
                    recon, redbug, runtime_tools, ssl, syntax_tools, tools, xmerl]).

%% These get loaded whole anyway. In one batch that is faster, and uses every core.
-define(NEEDED, [kernel, stdlib, sasl, mnesia, rabbit_common, rabbitmq_prelaunch, rabbit, amqp_client,
                 rabbitmq_management, rabbitmq_management_agent, prometheus]).

prepare() ->
    [application:load({application, App, lists:keystore(modules, 1, Spec, {modules, []})})
     || App <- ?LIBRARIES, Spec <- spec(App)],
    _ = code:ensure_modules_loaded([Module || App <- ?NEEDED, Spec <- spec(App), Module <- proplists:get_value(modules, Spec, [])]),
    ok.

spec(App) ->
    [Spec || Dir <- [code:lib_dir(App)], is_list(Dir),
             {ok, [{application, _, Spec}]} <- [file:consult(filename:join([Dir, "ebin", atom_to_list(App) ++ ".app"]))]].
