<configuration>
  <include resource="log-${LOG_FORMAT:-text}.xml"/>
  <logger name="io.mirroredqueue" level="INFO"/>
  <!-- Warns at each start that v1alpha1 is an unstable version. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
