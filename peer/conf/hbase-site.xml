<configuration>
  <property>
    <name>hbase.zookeeper.property.clientPort</name>
    <value>${peer.zookeeper.port}</value>
  </property>
</configuration>
