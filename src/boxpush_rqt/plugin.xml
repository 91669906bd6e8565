<library path=".">
  <class name="Fleet" type="boxpush_rqt.plugins.FleetPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>Every robot's state and health, start and stop, and the score.</description>
    <qtgui>
      <group><label>boxpush</label></group>
      <label>Fleet</label>
      <icon type="theme">network-workgroup</icon>
    </qtgui>
  </class>
  <class name="Policy" type="boxpush_rqt.plugins.PolicyPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>A robot's view as its network gets it, its command and its expert weights.</description>
    <qtgui>
      <group><label>boxpush</label></group>
      <label>Policy</label>
      <icon type="theme">utilities-system-monitor</icon>
    </qtgui>
  </class>
  <class name="Recording" type="boxpush_rqt.plugins.RecordingPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>The onboard view, episode controls, and progress towards the mix.</description>
    <qtgui>
      <group><label>boxpush</label></group>
      <label>Recording</label>
      <icon type="theme">media-record</icon>
    </qtgui>
  </class>
</library>
