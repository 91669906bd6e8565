<?xml version="1.0" encoding="UTF-8"?>
<!-- A robot listens to the network's multicast but announces itself only to its own processes.
     So robots never hear of each other, while each answers a laptop that announces itself. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <!-- How many processes on one robot can find each other. -->
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <!-- A stalled Wi-Fi must not hold up the nodes that drive. -->
      <non_blocking_send>true</non_blocking_send>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <!-- As in boxpush_policy's profile, which this one replaces: room for raw frames. -->
      <segment_size>4194304</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="robot" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <builtin>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
