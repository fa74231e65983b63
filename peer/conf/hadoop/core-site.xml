<!-- Hides the file of this name in Hadoop's tests jar, which the nodes need only for their web pages. -->
<configuration/>
