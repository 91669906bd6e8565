# For rosbag2's MCAP storage, whose own settings and presets leave messages without a CRC.
# Each message is a chunk, so it is written at once, and damage costs only that message.
chunkSize: 1
noChunkCRC: false
# With so many chunks the indexes would fill the recorder's memory.
noChunkIndex: true
noMessageIndex: true
