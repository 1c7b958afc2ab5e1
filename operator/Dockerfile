# Build after `mvn package`, with this folder as the context.
FROM docker.io/library/eclipse-temurin:25
COPY target/lib /opt/mirroredqueue/lib
COPY jvm.options /opt/mirroredqueue/
COPY target/operator.jar /opt/mirroredqueue/operator.jar
# Loading classes is most of the start, so a start against no API server archives them.
RUN cd /opt/mirroredqueue \
 && { KUBERNETES_MASTER=https://127.0.0.1:1 NODE_IMAGE=none POD_NAMESPACE=none POD_NAME=none \
      timeout 5 java @jvm.options -XX:DumpLoadedClassList=/tmp/classes -jar operator.jar >/dev/null 2>&1; \
      java @jvm.options -Xshare:dump -XX:SharedClassListFile=/tmp/classes -XX:SharedArchiveFile=classes.jsa \
           -cp /opt/mirroredqueue/operator.jar >/dev/null; } \
 && rm /tmp/classes
ENV MALLOC_ARENA_MAX=2
USER 65532:65532
ENTRYPOINT ["java", "@/opt/mirroredqueue/jvm.options", "-XX:SharedArchiveFile=/opt/mirroredqueue/classes.jsa", \
            "-jar", "/opt/mirroredqueue/operator.jar"]
CMD []
