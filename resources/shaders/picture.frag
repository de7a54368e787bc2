//VTK::System::Dec
//VTK::Output::Dec
in vec2 texCoord;
uniform sampler2D values;
uniform sampler2D colours;
uniform float windowLow;
uniform float windowScale;
uniform float lastColour;
uniform vec3 missingColour;

void main() {
    float value = texture(values, texCoord).r;
    float fraction = clamp((value - windowLow) * windowScale, 0.0, 1.0);
    vec3 colour = texelFetch(colours, ivec2(fraction * lastColour + 0.5, 0), 0).rgb;
    gl_FragData[0] = vec4(isnan(value) ? missingColour : colour, 1.0);
}
