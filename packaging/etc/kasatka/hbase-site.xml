<?xml version="1.0"?>
<!--
  Settings for Kasatka's units; `kasatka settings` lists them. kasatka.service needs none.
  Everyone can read this file. Put passwords in another, and name that in /etc/default/kasatka.
-->
<configuration>
  <!-- A cluster needs these two.
  <property><name>hbase.rootdir</name><value>hdfs://namenode.example.com:8020/kasatka</value></property>
  <property><name>hbase.zookeeper.quorum</name><value>zk1.example.com,zk2.example.com,zk3.example.com</value></property>
  -->
</configuration>
