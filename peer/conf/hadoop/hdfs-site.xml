<configuration>
  <!-- Loopback only, and on any free port. -->
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.hostname</name><value>localhost</value></property>

  <!-- Quick to recover a lease, and to come back after a restart. -->
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>ipc.client.connect.retry.interval</name><value>200</value></property>

  <!-- With three DataNodes, passing over a busy one leaves too few. -->
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>
  <!-- The scanner would read every block again, and be measured. -->
  <property><name>dfs.block.scanner.volume.bytes.per.second</name><value>0</value></property>
</configuration>
