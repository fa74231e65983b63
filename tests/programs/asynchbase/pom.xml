<!-- OpenTSDB's client, which shares no code with HBase's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>kasatka</groupId>
  <artifactId>asynchbase</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.hbase</groupId><artifactId>asynchbase</artifactId><version>1.8.2</version>
      <!-- ZooKeeper would bring an older Netty under another name. -->
      <exclusions><exclusion><groupId>org.jboss.netty</groupId><artifactId>netty</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
</project>
