<configuration>
  <appender name="text" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.mirroredqueue" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="text"/>
  </root>
</configuration>
