<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mirroredqueue</groupId>
    <artifactId>parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kubectl-mq</artifactId>
  <description>The kubectl plugin</description>

  <properties>
    <main.class>io.mirroredqueue.kubectl.Main</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mirroredqueue</groupId>
      <artifactId>crds</artifactId>
    </dependency>
    <dependency>
      <groupId>io.mirroredqueue</groupId>
      <artifactId>broker</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-server-mock</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>kubectl-mq</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Bouncy Castle's jars are signed: each run would verify them, and none could archive their classes. -->
          <execution>
            <id>default</id>
            <configuration>
              <excludeGroupIds>org.bouncycastle</excludeGroupIds>
            </configuration>
          </execution>
          <execution>
            <id>unsigned</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>org.bouncycastle</includeGroupIds>
              <includes>org/**,META-INF/LICENSE*</includes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests talk to their own stand-ins, whatever cluster or proxy the shell is set up for. -->
          <excludedEnvironmentVariables>KUBECONFIG,KUBERNETES_MASTER,KUBERNETES_SERVICE_HOST,ALL_PROXY,HTTP_PROXY,HTTPS_PROXY,all_proxy,http_proxy,https_proxy</excludedEnvironmentVariables>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
