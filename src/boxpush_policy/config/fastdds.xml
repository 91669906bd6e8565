<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS gives a process 512 KB of shared memory to send through, and overwrites what was not
     read in time. One raw VGA frame, or one step of 40 simulated cameras, is more than that.
     This only adds a larger segment: the network's transports stay as they are. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>room_for_frames</transport_id>
      <type>SHM</type>
      <segment_size>4194304</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="boxpush" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>room_for_frames</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
