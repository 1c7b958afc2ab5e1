# Build after `mvn package`, with this folder as the context.
# For RabbitMQ 4, add --build-arg RABBITMQ=4.2.5.
ARG RABBITMQ=3.13.7

FROM docker.io/library/eclipse-temurin:25 AS java
RUN jlink --add-modules java.base,java.logging,jdk.httpserver --no-man-pages --no-header-files \
    --output /opt/mirroredqueue/java

FROM docker.io/library/rabbitmq:${RABBITMQ}-management
COPY --from=java /opt/mirroredqueue/java /opt/mirroredqueue/java
COPY target/lib /opt/mirroredqueue/lib
COPY src/main/erlang /opt/mirroredqueue/erlang
COPY target/agent.jar /opt/mirroredqueue/agent.jar
RUN cd /opt/mirroredqueue \
 && erlc -Werror -o erlang erlang/*.erl \
 && java/bin/java -Xshare:dump -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xmx64m >/dev/null

# In the image, so that `kubectl exec … rabbitmqctl` finds what the agent writes. The root is
# read-only; /var/lib/rabbitmq is scratch space with the data volume mounted inside it.
ENV HOME=/var/lib/rabbitmq \
    RABBITMQ_CONFIG_FILE=/var/lib/rabbitmq/rabbitmq.conf \
    RABBITMQ_CONFIG_FILES=/var/lib/rabbitmq/conf.d \
    RABBITMQ_ENABLED_PLUGINS_FILE=/var/lib/rabbitmq/enabled_plugins \
    RABBITMQ_LOG_BASE=/var/lib/rabbitmq/log \
    RABBITMQ_CTL_ERL_ARGS="-kernel net_ticktime 20" \
    ERL_CRASH_DUMP_SECONDS=0 \
    MALLOC_ARENA_MAX=2
USER 999:999
ENTRYPOINT ["/opt/mirroredqueue/java/bin/java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", \
            "-Xms6m", "-Xmn2m", "-Xmx64m", "-XX:MinHeapFreeRatio=15", "-XX:MaxHeapFreeRatio=30", "-XX:-ShrinkHeapInSteps", \
            "-XX:CompileThresholdScaling=8", "-XX:+UseCompactObjectHeaders", \
            "-XX:TrimNativeHeapInterval=10000", "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0", \
            "-Xss512k", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/mirroredqueue/agent.jar"]
CMD []
