<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mirroredqueue</groupId>
    <artifactId>parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>node-image</artifactId>
  <description>The agent that runs each RabbitMQ node</description>

  <properties>
    <main.class>io.mirroredqueue.agent.Agent</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mirroredqueue</groupId>
      <artifactId>broker</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
