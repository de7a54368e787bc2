//VTK::System::Dec
in vec4 ndCoordIn;
in vec2 texCoordIn;
uniform mat3 textureToClip;
out vec2 texCoord;

void main() {
    texCoord = texCoordIn;
    gl_Position = vec4((textureToClip * vec3(ndCoordIn.xy * 0.5 + 0.5, 1.0)).xy, 0.0, 1.0);
}
