<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info has DICOM, HDF and TIFF. Endings that other files share, such as .hdr and .map, are not claimed. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.nii"/>
    <magic>
      <match type="string" offset="344" value="n+1\0"/>
      <match type="string" offset="4" value="n+2\0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-gzip-nifti">
    <comment>NIfTI volume (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
    <magic>
      <match type="string" offset="0" value="NRRD000"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
    <magic>
      <match type="string" offset="208" value="MAP \x44"/>
      <match type="string" offset="208" value="MAP \x11"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.mgh"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-minc">
    <comment>MINC volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.mnc"/>
  </mime-type>
  <mime-type type="application/x-gipl">
    <comment>GIPL volume</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.gipl"/>
    <glob pattern="*.gipl.gz"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.vtk"/>
    <magic>
      <match type="string" offset="0" value="# vtk DataFile"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-vti+xml">
    <comment>VTK image data</comment>
    <sub-class-of type="application/xml"/>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.vti"/>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic>
      <match type="string" offset="0" value="\x93NUMPY"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-nexus-hdf">
    <comment>NeXus data</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.nxs"/>
  </mime-type>
</mime-info>
