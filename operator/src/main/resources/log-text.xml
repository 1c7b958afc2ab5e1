<included>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX} %-5level %msg%n</pattern>
    </encoder>
  </appender>
</included>
