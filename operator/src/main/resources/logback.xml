<configuration>
  <appender name="text" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.mirroredqueue" level="INFO"/>
  <!-- Warns at each start that v1alpha1 is an unstable version. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="text"/>
  </root>
</configuration>
