<?xml version="1.0" encoding="UTF-8"?>
<!-- For nodes that read images. A camera's default shared memory is smaller than one frame, and
     loses best-effort frames. So readers ask for UDP, with a buffer that holds several. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>4194304</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>16777216</receiveBufferSize>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="gait" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
  <data_reader profile_name="over_udp" is_default_profile="true">
    <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
    <unicastLocatorList>
      <locator>
        <udpv4/>
      </locator>
    </unicastLocatorList>
  </data_reader>
  <!-- ROS's own graph topic asks for a network flow of its own, which excludes fixed locators. -->
  <data_reader profile_name="ros_discovery_info">
    <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
  </data_reader>
</profiles>
