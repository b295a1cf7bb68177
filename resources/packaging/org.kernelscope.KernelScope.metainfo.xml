<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.kernelscope.KernelScope</id>
  <name>KernelScope</name>
  <summary>Time and validate OpenCL kernels</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      KernelScope runs square, reduce, scan, compact and histogram kernels, or your own, checks every output, and
      plots their throughput. It is for tuning a dispatch, comparing devices and drivers, and teaching.
    </p>
  </description>
  <launchable type="desktop-id">kernelscope.desktop</launchable>
  <provides>
    <binary>kernelscope</binary>
    <binary>kernelscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
