# Build after `mvn package`, with this folder as the context.
FROM docker.io/library/eclipse-temurin:25
COPY target/lib /opt/mirroredqueue/lib
COPY target/operator.jar /opt/mirroredqueue/operator.jar
USER 65532:65532
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m", \
            "-XX:MaxRAMPercentage=50", "-Xss512k", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/mirroredqueue/operator.jar"]
CMD []
